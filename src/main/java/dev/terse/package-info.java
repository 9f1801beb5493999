/** Starts Terse. Each feature has a package of its own. */
@NullMarked
package dev.terse;

import org.jspecify.annotations.NullMarked;
