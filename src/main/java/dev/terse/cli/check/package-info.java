/** Visits destinations, and reports the broken and the moved ones. */
@NullMarked
package dev.terse.cli.check;

import org.jspecify.annotations.NullMarked;
