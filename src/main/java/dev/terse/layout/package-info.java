/** Reads other shorteners' exports and people's spreadsheets, however they were saved. */
@NullMarked
package dev.terse.layout;

import org.jspecify.annotations.NullMarked;
