/** What a visit needs to know of a link, and the queries that read it. */
@NullMarked
package dev.terse.link.visit;

import org.jspecify.annotations.NullMarked;
