/** Parses URLs as the WHATWG URL standard says, and decides which may be destinations. */
@NullMarked
package dev.terse.destination;

import org.jspecify.annotations.NullMarked;
