package dev.terse.code;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.PrimitiveIterator;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CodeGeneratorTest {
  @ParameterizedTest
  @CsvSource({"base62,248", "base66,198", "base36,252", "ab,256", "abc,255"})
  void dropsExactlyTheBytesFromTheThresholdUp(String name, int threshold) {
    Alphabet alphabet = Alphabet.of(name);
    for (int value = 0; value < 256; value++) {
      String expected =
          alphabet.symbols().charAt(value < threshold ? value % alphabet.size() : 1)
              + alphabet.symbols().substring(1, 2);
      assertThat(new CodeGenerator(alphabet, Prefixes.NONE, script(value)).draw(2))
          .as("byte %d", value)
          .isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"base62", "base66", "base36"})
  void isUniformWhereAPlainModuloIsNot(String name) {
    Alphabet alphabet = Alphabet.of(name);
    int draws = 300_000;
    String drawn = new CodeGenerator(alphabet, Prefixes.NONE, new Random(1)::nextBytes).draw(draws);
    IntStream modulo =
        new Random(1)
            .ints(draws, 0, 256)
            .map(value -> alphabet.symbols().charAt(value % alphabet.size()));
    // The 99.9th percentile is 106 for 65 degrees of freedom, and less for fewer.
    assertThat(chiSquared(drawn.chars(), alphabet, draws)).isLessThan(106);
    assertThat(chiSquared(modulo, alphabet, draws)).isGreaterThan(106);
  }

  @Test
  void discardsReservedWordsAndCodesThatEndInPunctuation() {
    Alphabet alphabet = new Alphabet("AxPI-");
    assertThat(
            new CodeGenerator(alphabet, Prefixes.NONE, script(0, 2, 3, 0, 0, 4, 4, 0, 2)).draw(3))
        .isEqualTo("-AP");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "a", "aab", "ab/", "äb", "-.", "base64"})
  void refusesABadAlphabet(String text) {
    assertThatThrownBy(() -> Alphabet.of(text)).isInstanceOf(IllegalArgumentException.class);
  }

  /** These bytes, and then ones for ever. */
  private static Consumer<byte[]> script(int... bytes) {
    PrimitiveIterator.OfInt values =
        IntStream.concat(IntStream.of(bytes), IntStream.generate(() -> 1)).iterator();
    return block ->
        IntStream.range(0, block.length).forEach(i -> block[i] = (byte) values.nextInt());
  }

  private static double chiSquared(IntStream symbols, Alphabet alphabet, int draws) {
    int[] seen = new int[128];
    symbols.forEach(symbol -> seen[symbol]++);
    double expected = (double) draws / alphabet.size();
    return alphabet
        .symbols()
        .chars()
        .mapToDouble(symbol -> Math.pow(seen[symbol] - expected, 2) / expected)
        .sum();
  }
}
