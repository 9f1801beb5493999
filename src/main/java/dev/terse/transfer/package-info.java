/** Imports links from files, and exports them. */
@NullMarked
package dev.terse.transfer;

import org.jspecify.annotations.NullMarked;
