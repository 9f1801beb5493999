package dev.terse.link;

/** Published within the transaction that erases a link, so that others remove what they hold. */
public record LinkErased(long linkId) {}
