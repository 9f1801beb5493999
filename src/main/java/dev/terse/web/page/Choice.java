package dev.terse.web.page;

/** One option of a select field. */
public record Choice(String value, String name) {}
