package dev.terse.destination;

/**
 * A URL that cannot be a destination. The message completes a sentence that starts with the field's
 * name.
 */
public final class RefusedUrl extends RuntimeException {
  RefusedUrl(String cause) {
    super(cause, null, false, false);
  }
}
