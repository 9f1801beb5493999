package dev.terse.link.search;

import java.time.Instant;
import java.util.List;

/**
 * The hand-overs that one owner has taken part in since a time.
 *
 * @param heirs the owners who got that owner's links, also through another heir
 * @param givers the owners whose links that owner got
 */
public record HandOvers(Instant since, List<String> heirs, List<String> givers) {}
