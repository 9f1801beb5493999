package dev.terse.transfer.file.columns;

import java.util.Locale;

/** A cell that a workbook shows as a time of day, or as a length of time. */
public record TimeSpan(double days) {
  private long seconds() {
    return Math.round(days * 86_400);
  }

  /** The number format under which Excel shows it as {@link #toString} does. */
  public String format() {
    return (days < 1 ? "hh:mm" : "[hh]:mm") + (seconds() % 60 == 0 ? "" : ":ss");
  }

  @Override
  public String toString() {
    String form = seconds() % 60 == 0 ? "%02d:%02d" : "%02d:%02d:%02d";
    return String.format(Locale.ROOT, form, seconds() / 3600, seconds() / 60 % 60, seconds() % 60);
  }
}
