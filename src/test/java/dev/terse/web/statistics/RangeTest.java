package dev.terse.web.statistics;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RangeTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          # The days since the first of the last 30 that had a click, the clicks before those, and whether there are older ones.
          0,  0, false, MONTH
          0,  0, true,  ALL
          0,  5, false, ALL
          1,  0, false, DAY
          2,  0, false, WEEK
          7,  0, false, WEEK
          8,  0, false, MONTH
          1,  5, false, MONTH
          """)
  void fitsTheClicks(int days, long before, boolean older, Range range) {
    List<Long> clicks = IntStream.range(0, 30).mapToObj(day -> day == 30 - days ? 1L : 0L).toList();
    assertThat(Range.fitting(clicks, before, () -> older)).isEqualTo(range);
  }
}
