package dev.terse.web.statistics;

import static java.util.stream.Collectors.joining;

import dev.terse.click.Statistics;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The chart of clicks over time. Each point has a column that is one unit wide, and the height is
 * 100 units.
 *
 * @param top the number of clicks at the top of the chart
 * @param line the points of an SVG polyline, and likewise the area and the line of the period
 *     before
 */
record Plot(long top, List<Column> columns, String line, String area, @Nullable String lineBefore) {
  private static final int LABELS = 6;

  /**
   * One hour, day or month.
   *
   * @param label null unless the axis names it
   * @param before null if there is no period to compare with
   * @param past false if it has not begun, and so has no point
   */
  record Column(
      String name,
      @Nullable String label,
      long clicks,
      @Nullable Long before,
      double y,
      boolean past) {}

  static Plot of(Statistics stats, Period period, Instant now) {
    List<Statistics.Point> series = stats.series();
    Statistics previous = stats.previous();
    List<Long> before =
        previous == null || previous.clicks() == 0
            ? List.of()
            : previous.series().stream()
                .limit(series.size())
                .map(Statistics.Point::clicks)
                .toList();
    List<Long> past =
        series.stream()
            .filter(point -> !point.start().toInstant().isAfter(now))
            .map(Statistics.Point::clicks)
            .toList();
    long top = roundUp(Stream.concat(past.stream(), before.stream()).max(Long::compare).orElse(0L));
    int step = (series.size() + LABELS - 1) / LABELS;
    List<Column> columns = new ArrayList<>();
    for (Statistics.Point point : series) {
      int n = columns.size();
      columns.add(
          new Column(
              period.name(point.start()),
              n % step == step / 2 ? period.briefName(point.start()) : null,
              point.clicks(),
              n < before.size() ? before.get(n) : null,
              y(point.clicks(), top),
              n < past.size()));
    }
    String line = points(past, top);
    String area = "0.5,100 " + line + " " + (past.size() - 0.5) + ",100";
    return new Plot(top, columns, line, area, before.isEmpty() ? null : points(before, top));
  }

  private static String points(List<Long> clicks, long top) {
    return IntStream.range(0, clicks.size())
        .mapToObj(n -> n + ".5," + y(clicks.get(n), top))
        .collect(joining(" "));
  }

  private static double y(long clicks, long top) {
    return Math.round(1000 - 1000.0 * clicks / top) / 10.0;
  }

  /** Rounds up to a number whose half is whole, for the line across the middle of the chart. */
  private static long roundUp(long most) {
    long step = 2;
    while (step * 20 <= most) {
      step *= 10;
    }
    return Math.max(1, (most + step - 1) / step) * step;
  }
}
