/** Reads a table from an Excel workbook, within limits on memory. */
@NullMarked
package dev.terse.transfer.file.xlsx;

import org.jspecify.annotations.NullMarked;
