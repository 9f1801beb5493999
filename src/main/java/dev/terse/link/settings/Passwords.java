package dev.terse.link.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import java.text.Normalizer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.bcrypt.BCrypt;

/** Hashes and checks the passwords of links. */
public final class Passwords {
  /** Bcrypt ignores any bytes beyond these. */
  private static final int MAX_BYTES = 72;

  /** Only bcrypt is accepted, at no cost so high that one visit would take seconds. */
  private static final Pattern HASH =
      Pattern.compile("\\$2[aby]\\$(0[4-9]|1[0-2])\\$[./A-Za-z0-9]{53}");

  private Passwords() {}

  static String checkHash(String hash) {
    if (!HASH.matcher(hash).matches()) {
      throw Problem.invalid("passwordHash", "is not a bcrypt hash with a cost of at most 12");
    }
    return hash;
  }

  /** Returns the present hash if it is this password's, or else a new one. */
  static String hash(String password, @Nullable String present) {
    if (present != null && matches(password, present)) {
      return present;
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
