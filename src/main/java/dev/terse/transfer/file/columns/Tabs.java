package dev.terse.transfer.file.columns;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names of a workbook's sheets, in order.
 *
 * @param read the one that is read, or null if the caller named one that does not exist
 */
public record Tabs(@Nullable String read, List<String> all) {}
