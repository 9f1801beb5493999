package dev.terse.code;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LikenessTest {
  private static final List<String> CODES =
      List.of("wiki", "wikisearch", "wifi", "hr", "hrbenefits", "expensepolicy", "payroll", "会议室");

  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          wikki,    wiki wifi wikisearch
          wkii,     wiki
          viki,     wiki
          rh,       hr
          expenses, expensepolicy
          benefits, hrbenefits
          pay,      payroll
          会议,       会议室
          holidays, ''
          """)
  void theLikeliestCodeComesFirst(String typed, String meant) {
    assertThat(String.join(" ", Likeness.rank(typed, CODES))).isEqualTo(meant);
  }

  @Test
  void aSlipNeverSplitsACharacter() {
    assertThat(Likeness.slipsOf("a🎉"))
        .contains("🎉a", "a", "🎉", "ab", "a🎉🎉")
        .allMatch(slip -> UTF_8.newEncoder().canEncode(slip));
  }
}
