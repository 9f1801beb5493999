package dev.terse.platform.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.MessageSource;

class LanguagesTest {
  @Test
  void anOperatorsTextReplacesOnlyItsOwn(@TempDir Path folder) throws IOException {
    Files.writeString(folder.resolve("visitors_de.properties"), "continue.button=Öffnen");
    MessageSource texts = new Languages().messageSource(folder.toString());
    assertThat(texts.getMessage("continue.button", null, Locale.GERMAN)).isEqualTo("Öffnen");
    assertThat(texts.getMessage("password.label", null, Locale.GERMAN)).isEqualTo("Passwort");
    assertThat(texts.getMessage("continue.button", null, Locale.FRENCH)).isEqualTo("Continuer");
  }
}
