package dev.terse.web;

import dev.terse.platform.http.Json;
import dev.terse.platform.store.DatabaseHealth;
import dev.terse.platform.store.Digest;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.crypto.encrypt.Encryptors;
import org.springframework.security.crypto.encrypt.TextEncryptor;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Makes every form safe to send twice. Each loaded page has a CSRF token of its own. If a page
 * sends the same form as it last did, it gets the same redirect again, on any node, and nothing is
 * repeated. A form that was refused may be sent again.
 */
@Component
record FormReceipts(JdbcTemplate sql, DatabaseHealth database)
    implements HandlerInterceptor, WebMvcConfigurer {
  private static final String CLAIMED = FormReceipts.class.getName();

  /** A receipt with no answer after this long was left by a node that died. */
  private static final String CLAIM =
      """
      insert into form_receipt as old (page, request) values (?, ?)
      on conflict (page) do update set request = excluded.request, at = now(), answer = null
      where old.request <> excluded.request or (old.answer is null and old.at < now() - interval '30 seconds')
      """;

  /**
   * The token salts the digest and encrypts the answer, since a form may hold a password and an
   * answer a new key.
   */
  private record Sent(String token, UUID page, UUID request) {
    TextEncryptor cipher() {
      return Encryptors.delux(token, page.toString().replace("-", ""));
    }
  }

  private record Receipt(String location, List<String> cookies) {}

  @Override
  public void addInterceptors(InterceptorRegistry registry) {
    registry
        .addInterceptor(this)
        .addPathPatterns("/app/**")
        .excludePathPatterns(
            "/app/sign-*", "/app/imports/**", "/app/edits/preview", "/app/new/preview");
  }

  @Override
  public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler)
      throws InterruptedException {
    String token = request.getMethod().equals("POST") ? request.getParameter("_csrf") : null;
    if (token == null || token.isEmpty()) {
      return true;
    }
    String fields = Json.MAPPER.writeValueAsString(new TreeMap<>(request.getParameterMap()));
    Sent sent =
        new Sent(
            token, Digest.shortened(token), Digest.shortened(request.getRequestURI() + fields));
    String query =
        "select answer from form_receipt where page = ? and request = ? and answer is not null";
    while (sql.update(CLAIM, sent.page(), sent.request()) == 0) {
      for (String stored :
          sql.query(query, (row, n) -> row.getString(1), sent.page(), sent.request())) {
        Receipt answer = Json.MAPPER.readValue(sent.cipher().decrypt(stored), Receipt.class);
        response.setStatus(303);
        response.setHeader("Location", answer.location());
        answer.cookies().forEach(cookie -> response.addHeader("Set-Cookie", cookie));
        return false;
      }
      // The first click is still being carried out.
      Thread.sleep(100);
    }
    request.setAttribute(CLAIMED, sent);
    return true;
  }

  @Override
  public void afterCompletion(
      HttpServletRequest request,
      HttpServletResponse response,
      Object handler,
      @Nullable Exception failure) {
    if (request.getAttribute(CLAIMED) instanceof Sent sent) {
      database.whileUp(() -> settle(sent, response));
    }
  }

  private void settle(Sent sent, HttpServletResponse response) {
    if (response.getStatus() == 303) {
      List<String> cookies = List.copyOf(response.getHeaders("Set-Cookie"));
      String answer =
          Json.MAPPER.writeValueAsString(new Receipt(response.getHeader("Location"), cookies));
      String update = "update form_receipt set answer = ? where page = ? and request = ?";
      sql.update(update, sent.cipher().encrypt(answer), sent.page(), sent.request());
    } else {
      sql.update(
          "delete from form_receipt where page = ? and request = ?", sent.page(), sent.request());
    }
  }

  @Scheduled(fixedDelay = 10, initialDelay = 10, timeUnit = TimeUnit.MINUTES)
  void prune() {
    database.whileUp(
        () -> sql.update("delete from form_receipt where at < now() - interval '1 hour'"));
  }
}
