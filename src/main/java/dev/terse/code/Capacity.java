package dev.terse.code;

import java.math.BigDecimal;
import java.math.BigInteger;

/** How many links fit in a space of codes, when each may be drawn a limited number of times. */
public record Capacity(Alphabet alphabet, int length, int attempts, double success) {
  public static final double UUID_V4_DRAWS = Math.sqrt(Math.PI / 2 * Math.pow(2, 122));

  public double bits() {
    return length * Math.log(alphabet.size()) / Math.log(2);
  }

  public double drawsToFirstCollision() {
    return Math.sqrt(Math.PI / 2 * alphabet.space(length).doubleValue());
  }

  /** The chance that a request finds a free code when this share is taken. */
  public double successAt(double fill) {
    return 1 - Math.pow(fill, attempts);
  }

  /** The largest fill at which a request still succeeds as often as wanted. */
  public double maxFill() {
    return Math.pow(
        BigDecimal.ONE.subtract(BigDecimal.valueOf(success)).doubleValue(), 1.0 / attempts);
  }

  /** The number of links at {@link #maxFill}. */
  public BigInteger links(BigInteger issuable) {
    return new BigDecimal(issuable).multiply(BigDecimal.valueOf(maxFill())).toBigInteger();
  }
}
