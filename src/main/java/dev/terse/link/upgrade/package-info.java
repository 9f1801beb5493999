/** Checks and rewrites the links that an earlier version or other settings have stored. */
@NullMarked
package dev.terse.link.upgrade;

import org.jspecify.annotations.NullMarked;
