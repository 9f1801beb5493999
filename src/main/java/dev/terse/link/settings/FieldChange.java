package dev.terse.link.settings;

import org.jspecify.annotations.Nullable;

/** One field's values around a change. One that was not set is left out. */
public record FieldChange(@Nullable Object from, @Nullable Object to) {}
