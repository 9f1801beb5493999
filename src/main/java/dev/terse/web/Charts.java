package dev.terse.web;

import dev.terse.click.Stats;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/**
 * Statistics, laid out for drawing.
 *
 * @param top the number of clicks at the top of the chart
 */
public record Charts(Stats stats, long top, List<Bar> columns, List<Ranking> rankings) {
  private static final int RANKED = 8;

  /** A column or a bar, with its length as a percentage. */
  public record Bar(String name, long clicks, double length) {}

  /** A titled list of bars. */
  public record Ranking(String title, List<Bar> bars) {}

  static Charts of(Stats stats, Range range) {
    long top = roundUp(stats.series().stream().mapToLong(Stats.Point::clicks).max().orElse(0));
    return new Charts(
        stats,
        top,
        stats.series().stream()
            .map(
                point ->
                    new Bar(
                        range.name(point.start()), point.clicks(), 100.0 * point.clicks() / top))
            .toList(),
        List.of(
            rank("Referrers", stats.referrers(), name -> name),
            rank(
                "Countries",
                stats.countries(),
                name ->
                    name.length() == 2
                        ? Locale.forLanguageTag("und-" + name).getDisplayCountry(Locale.ENGLISH)
                        : name),
            rank("Browsers", stats.browsers(), name -> name),
            rank("Systems", stats.systems(), name -> name),
            rank("Devices", stats.devices(), name -> name)));
  }

  /** To a round number whose half is whole, for the line across the middle. */
  private static long roundUp(long most) {
    long step = 2;
    while (step * 10 <= most) {
      step *= 10;
    }
    return Math.max(1, (most + step - 1) / step) * step;
  }

  private static Ranking rank(
      String title, List<Stats.Share> shares, UnaryOperator<String> naming) {
    long all = shares.stream().mapToLong(Stats.Share::clicks).sum();
    List<Bar> bars =
        new ArrayList<>(
            shares.stream()
                .filter(share -> !share.name().equals(Stats.OTHER))
                .limit(RANKED)
                .map(
                    share ->
                        new Bar(
                            naming.apply(share.name()),
                            share.clicks(),
                            100.0 * share.clicks() / all))
                .toList());
    long rest = all - bars.stream().mapToLong(Bar::clicks).sum();
    if (rest > 0) {
      bars.add(new Bar(Stats.OTHER, rest, 100.0 * rest / all));
    }
    return new Ranking(title, bars);
  }
}
