package dev.terse.link.bulk;

import java.util.UUID;

/**
 * The undo of an edit, once it has run to its end.
 *
 * @param id of the edit that undid it
 * @param rejected how many links it left as they were
 */
public record Undone(UUID id, long rejected) {}
