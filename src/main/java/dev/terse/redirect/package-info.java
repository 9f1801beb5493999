/** The visit: what it gets, both caches, and their freshness. */
@NullMarked
package dev.terse.redirect;

import org.jspecify.annotations.NullMarked;
