package dev.terse.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.http.Input;
import dev.terse.http.Problem;
import java.text.Normalizer;
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.bcrypt.BCrypt;

/** Hashes and checks the passwords of links. */
public final class Passwords {
  /** All that bcrypt reads. */
  private static final int MAX_BYTES = 72;

  private Passwords() {}

  public static @Nullable String hash(@Nullable String password) {
    if (password == null) {
      return null;
    }
    byte[] bytes = bytes(Input.line("password", password, MAX_BYTES));
    if (bytes.length > MAX_BYTES) {
      throw Problem.invalid("password", "must be at most 72 bytes in UTF-8");
    }
    return BCrypt.hashpw(bytes, BCrypt.gensalt());
  }

  public static boolean matches(String password, String hash) {
    byte[] bytes = bytes(password);
    return bytes.length <= MAX_BYTES && BCrypt.checkpw(bytes, hash);
  }

  /** Keyboards differ in how they compose an accent. */
  private static byte[] bytes(String password) {
    return Normalizer.normalize(password, Normalizer.Form.NFC).getBytes(UTF_8);
  }
}
