/** The list of links, the form for a new one, and the tabs of one link. */
@NullMarked
package dev.terse.web.links;

import org.jspecify.annotations.NullMarked;
