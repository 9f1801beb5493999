package dev.terse.code;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PrefixesTest {
  private static final Prefixes HOME = new Prefixes("", List.of("a", "b_", "Sk"));

  @ParameterizedTest
  @CsvSource({
    "b_x,b_", "B_x,b_", "b_,b_", "b,''", "bx,''", "sKy,Sk", "ſky,''", "apple,a", "APP,''", "api,''"
  })
  void aCodeBelongsToThePrefixItStartsWithInAnyAsciiCase(String code, String owner) {
    assertThat(HOME.ownerOf(code)).isEqualTo(owner);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void theHomeCellDrawsEveryCodeOfItsOwnAndNoOther(int length) {
    Alphabet alphabet = new Alphabet("aAbsSk_");
    CodeGenerator generator = new CodeGenerator(alphabet, HOME, new Random(1)::nextBytes);
    Set<String> drawn =
        Stream.generate(() -> generator.draw(length)).limit(10_000).collect(Collectors.toSet());
    assertThat(drawn)
        .noneMatch(code -> code.matches("(?i)(a|b_|sk).*"))
        .hasSize(HOME.issuable(alphabet, length).intValue());
  }

  @Test
  void aPrefixNeverCompletesAReservedWord() {
    CodeGenerator generator =
        new CodeGenerator(
            new Alphabet("pi"), new Prefixes("a", HOME.all()), new Random(1)::nextBytes);
    assertThat(Stream.generate(() -> generator.draw(2)).limit(100)).containsOnly("aii", "aip");
  }
}
