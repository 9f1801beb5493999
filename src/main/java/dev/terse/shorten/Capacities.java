package dev.terse.shorten;

import static java.util.Objects.requireNonNullElse;

import dev.terse.cell.ThisCell;
import dev.terse.code.Alphabet;
import dev.terse.code.Capacity;
import dev.terse.code.Prefixes;
import dev.terse.http.Input;
import dev.terse.http.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Answers questions about capacity, for any space of codes or for the one in use. */
@Component
public final class Capacities {
  private static final double DEFAULT_SUCCESS = 0.9999;

  private final Fill fill;
  private final ThisCell cell;
  private final CodeSettings settings;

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
      @Nullable Long used) {}

  /** Any part may be left out. */
  public record Question(
      @Schema(example = "base36") @Nullable String alphabet,
      @Schema(example = "6") @Nullable Integer length,
      @Nullable Integer attempts,
      @Nullable Double success,
      @Nullable Double fill) {
    public boolean isEmpty() {
      return equals(new Question(null, null, null, null, null));
    }
  }

  Capacities(Fill fill, CodeSettings settings, ThisCell cell) {
    this.cell = cell;
    this.fill = fill;
    this.settings = settings;
  }

  public Report ofThisInstance() {
    Fill.Level level = fill.level();
    Capacity capacity =
        new Capacity(fill.alphabet(), level.length(), settings.maxAttempts(), DEFAULT_SUCCESS);
    return report(settings.alphabet(), capacity, cell.prefixes(), level.fill(), level.used());
  }

  public Report answer(Question question) {
    String name = requireNonNullElse(question.alphabet(), "base62");
    Alphabet alphabet;
    try {
      alphabet = Alphabet.of(name);
    } catch (IllegalArgumentException refused) {
      throw Problem.invalid("alphabet", refused.getMessage());
    }
    int length = Input.between("length", requireNonNullElse(question.length(), 7), 1, 128);
    int attempts =
        Input.between("attempts", requireNonNullElse(question.attempts(), 100), 1, 1_000_000);
    double success = share("success", requireNonNullElse(question.success(), DEFAULT_SUCCESS));
    Double taken = question.fill() == null ? null : share("fill", question.fill());
    return report(
        name, new Capacity(alphabet, length, attempts, success), Prefixes.NONE, taken, null);
  }

  private static double share(String field, double value) {
    if (!(value >= 0 && value <= 1)) {
      throw Problem.invalid(field, "must be from 0 to 1");
    }
    return value;
  }

  private static Report report(
      String name, Capacity of, Prefixes prefixes, @Nullable Double fill, @Nullable Long used) {
    BigInteger issuable = prefixes.issuable(of.alphabet(), of.length());
    return new Report(
        name,
        of.length(),
        of.attempts(),
        of.success(),
        of.alphabet().space(of.length()).toString(),
        of.bits(),
        issuable.toString(),
        of.drawsToFirstCollision(),
        Capacity.UUID_V4_DRAWS,
        of.maxFill(),
        of.links(issuable).toString(),
        fill,
        fill == null ? null : of.successAt(fill),
        used);
  }
}
