/** Alphabets, random codes and the arithmetic of how many fit. Plain Java. */
@NullMarked
package dev.terse.code;

import org.jspecify.annotations.NullMarked;
