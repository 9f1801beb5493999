/** Who is calling, what they may do, and how often. */
@NullMarked
package dev.terse.access;

import org.jspecify.annotations.NullMarked;
