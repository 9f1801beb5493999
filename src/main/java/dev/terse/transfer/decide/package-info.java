/**
 * Decides what each row of an import is to do, and writes no link. For each batch of rows, {@link
 * dev.terse.transfer.decide.Planner} looks up what holds their keys, and {@link
 * dev.terse.transfer.decide.RowDecider} turns each row into a {@link
 * dev.terse.transfer.decide.Decision} from those facts alone.
 */
@NullMarked
package dev.terse.transfer.decide;

import org.jspecify.annotations.NullMarked;
