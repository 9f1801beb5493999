package dev.terse.shorten;

import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import java.math.BigDecimal;
import java.math.MathContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CapacityTest {
  @ParameterizedTest
  @CsvSource({
    "alphabet=base66&length=10, space, 1.568e18",
    "alphabet=base62&length=20, space, 7.044e35",
    "alphabet=base62&length=21, space, 4.367e37",
    "length=20, bits, 119",
    "length=20, drawsToFirstCollision, 1.0519e18",
    "length=20, uuidV4Draws, 2.8899e18",
    "alphabet=01&length=122, space, 5.317e36",
    "fill=0.5&attempts=5, successAtFill, 0.96875",
    "fill=0.75&attempts=10, successAtFill, 0.943686",
    "fill=0.9&attempts=25, successAtFill, 0.928210",
    "fill=0.9, successAtFill, 0.999973",
    "alphabet=base36&length=6, maxFill, 0.912",
    "alphabet=base36&length=6, capacity, 1.985e9",
    "alphabet=base66&length=5, space, 1252332576",
    "alphabet=base66&length=5, issuable, 1176433632",
    "alphabet=base36&length=5, space, 60466176",
    "alphabet=base36&length=6, space, 2176782336",
    "alphabet=base66&length=128, bits, 773.7"
  })
  void givesEachFigureToItsLastDigit(String query, String field, BigDecimal expected) {
    BigDecimal answer =
        new BigDecimal(Cell.one.keyless.get("/api/v1/capacity?" + query).expect(200).text(field));
    assertThat(answer.round(new MathContext(expected.precision()))).isEqualByComparingTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "length=0",
        "length=129",
        "length=x",
        "alphabet=a",
        "attempts=0",
        "success=2",
        "fill=NaN"
      })
  void namesABadParameter(String query) {
    assertThat(Cell.one.keyless.get("/api/v1/capacity?" + query).expect(400).text("field"))
        .isEqualTo(query.split("=", 2)[0]);
  }
}
