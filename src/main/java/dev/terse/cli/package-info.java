/** The command line. It starts without Spring. */
@NullMarked
package dev.terse.cli;

import org.jspecify.annotations.NullMarked;
