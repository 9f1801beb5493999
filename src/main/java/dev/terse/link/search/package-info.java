/** The filter that chooses links, and the lists, counts and tags that it gives. */
@NullMarked
package dev.terse.link.search;

import org.jspecify.annotations.NullMarked;
