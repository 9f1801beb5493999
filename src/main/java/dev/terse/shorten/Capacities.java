package dev.terse.shorten;

import static java.util.Objects.requireNonNullElse;

import dev.terse.code.Alphabet;
import dev.terse.code.Prefixes;
import dev.terse.platform.cell.ThisCell;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Answers questions about capacity, for any space of codes or for the one in use. */
@Component
public record Capacities(Fill fill, CodeSettings settings, ThisCell cell) {
  private static final double DEFAULT_SUCCESS = 0.9999;

  private static final double UUID_V4_DRAWS = Math.sqrt(Math.PI / 2 * Math.pow(2, 122));

  /** Numbers that may not fit a double exactly are decimal strings. */
  @Schema(name = "Capacity")
  public record Report(
      String alphabet,
      int length,
      int attempts,
      double success,
      @Schema(example = "3521614606208") String space,
      double bits,
      String issuable,
      double drawsToFirstCollision,
      double uuidV4Draws,
      double maxFill,
      String capacity,
      @Nullable Double fill,
      @Nullable Double successAtFill,
      @Nullable Long used,
      @Schema(
              description =
                  "The links that this length holds before codes grow, at TERSE_CODE_MAX_FILL. Left"
                      + " out if they never grow.")
          @Nullable String linksBeforeGrowth,
      @Schema(description = "The shortest length that holds the links which were asked about.")
          @Nullable Integer lengthForLinks) {}

  /** Any part may be left out. */
  public record Question(
      @Schema(example = "base36") @Nullable String alphabet,
      @Schema(example = "6") @Nullable Integer length,
      @Nullable Integer attempts,
      @Nullable Double success,
      @Nullable Double fill,
      @Schema(description = "How many links you expect.") @Nullable Long links) {
    public boolean isEmpty() {
      return equals(new Question(null, null, null, null, null, null));
    }
  }

  public Report ofThisInstance() {
    Fill.Level level = fill.level();
    Question here =
        new Question(
            settings.alphabet(), level.length(), settings.maxAttempts(), null, level.fill(), null);
    return answer(here, cell.prefixes(), level.used());
  }

  public Report answer(Question question) {
    return answer(question, Prefixes.NONE, null);
  }

  private Report answer(Question question, Prefixes prefixes, @Nullable Long used) {
    String name = requireNonNullElse(question.alphabet(), "base62");
    Alphabet alphabet = Input.reading("alphabet", () -> Alphabet.of(name));
    int length = Input.between("length", requireNonNullElse(question.length(), 7), 1, 128);
    int attempts =
        Input.between("attempts", requireNonNullElse(question.attempts(), 100), 1, 1_000_000);
    double success = share("success", requireNonNullElse(question.success(), DEFAULT_SUCCESS));
    Double taken = question.fill() == null ? null : share("fill", question.fill());
    BigInteger issuable = prefixes.issuable(alphabet, length);
    // A request fails if every attempt collides, which has the chance fill ^ attempts.
    double failure = BigDecimal.ONE.subtract(BigDecimal.valueOf(success)).doubleValue();
    double maxFill = Math.pow(failure, 1.0 / attempts);
    IntFunction<BigDecimal> holds =
        size ->
            new BigDecimal(prefixes.issuable(alphabet, size))
                .multiply(
                    BigDecimal.valueOf(
                        settings.grow() ? Math.min(settings.maxFill(), maxFill) : maxFill));
    Long links = question.links();
    if (links != null && links < 1) {
      throw Problem.invalid("links", "must be at least 1");
    }
    Integer needed =
        links == null
            ? null
            : IntStream.rangeClosed(1, 128)
                .filter(size -> holds.apply(size).compareTo(BigDecimal.valueOf(links)) >= 0)
                .boxed()
                .findFirst()
                .orElse(null);
    return new Report(
        name,
        length,
        attempts,
        success,
        alphabet.space(length).toString(),
        length * Math.log(alphabet.size()) / Math.log(2),
        issuable.toString(),
        Math.sqrt(Math.PI / 2 * alphabet.space(length).doubleValue()),
        UUID_V4_DRAWS,
        maxFill,
        new BigDecimal(issuable).multiply(BigDecimal.valueOf(maxFill)).toBigInteger().toString(),
        taken,
        taken == null ? null : 1 - Math.pow(taken, attempts),
        used,
        settings.grow()
            ? new BigDecimal(issuable)
                .multiply(BigDecimal.valueOf(settings.maxFill()))
                .toBigInteger()
                .toString()
            : null,
        needed);
  }

  private static double share(String field, double value) {
    if (!(value >= 0 && value <= 1)) {
      throw Problem.invalid(field, "must be from 0 to 1");
    }
    return value;
  }
}
