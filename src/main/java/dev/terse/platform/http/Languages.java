package dev.terse.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.terse.platform.configuration.WrongSetting;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.eclipse.jetty.ee11.servlet.ServletContextRequest;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.QuotedQualityCSV;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.StringUtil;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.MessageSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.support.ReloadableResourceBundleMessageSource;
import org.springframework.web.servlet.LocaleResolver;
import org.springframework.web.servlet.i18n.AcceptHeaderLocaleResolver;

/** The languages of the pages that visitors see. */
@Configuration(proxyBeanMethods = false)
public class Languages {
  private static final List<String> TRANSLATED = List.of("en", "de", "es", "fr", "ja", "pt", "zh");

  private static final int MAX_HEADER = 400;

  /** The visitor's languages, the best liked first. A malformed header names none. */
  public static List<String> acceptedBy(Request request) {
    try {
      QuotedQualityCSV tags = new QuotedQualityCSV();
      tags.addValue(
          StringUtil.truncate(
              requireNonNullElse(request.getHeaders().get(HttpHeader.ACCEPT_LANGUAGE), ""),
              MAX_HEADER));
      return tags.getValues();
    } catch (RuntimeException malformed) {
      return List.of();
    }
  }

  /** The language that the visitor likes best among the translated ones, or else English. */
  public static Locale of(Request request) {
    return acceptedBy(request).stream()
        .map(range -> range.split("[-_;]", 2)[0].toLowerCase(Locale.ROOT))
        .filter(TRANSLATED::contains)
        .findFirst()
        .map(Locale::forLanguageTag)
        .orElse(Locale.ENGLISH);
  }

  /** The texts in the operator's folder come before Terse's own. */
  @Bean
  MessageSource messageSource(@Value("${terse.translations:}") String folder) {
    var texts = new ReloadableResourceBundleMessageSource();
    if (!folder.isEmpty()) {
      WrongSetting.unless(
          Files.isDirectory(Path.of(folder)), "TERSE_TRANSLATIONS", "must be a folder");
      texts.addBasenames("file:" + Path.of(folder, "visitors"));
    }
    texts.addBasenames("classpath:translations/visitors");
    texts.setDefaultEncoding(UTF_8.name());
    texts.setFallbackToSystemLocale(false);
    return texts;
  }

  @Bean
  LocaleResolver localeResolver() {
    return new AcceptHeaderLocaleResolver() {
      @Override
      public Locale resolveLocale(HttpServletRequest request) {
        return of(ServletContextRequest.getServletContextRequest(request));
      }
    };
  }
}
