/** Writes everything to one file, and reads it into an empty database. */
@NullMarked
package dev.terse.backup;

import org.jspecify.annotations.NullMarked;
