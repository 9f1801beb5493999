/** A file as a table: its rows, what each column means, and each product's layout. */
@NullMarked
package dev.terse.transfer.file.columns;

import org.jspecify.annotations.NullMarked;
