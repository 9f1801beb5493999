package dev.terse.redirect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.terse.access.SignIns;
import dev.terse.access.oidc.SingleSignOn;
import dev.terse.host.StaffPath;
import dev.terse.link.visit.LooseCodes;
import dev.terse.link.visit.Target;
import dev.terse.platform.http.Input;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.Site;
import dev.terse.platform.store.DatabaseFault;
import dev.terse.platform.store.DatabaseHealth;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Decides what a visit gets at the app's address, which needs a login. These visits do not pass
 * through Spring, whose firewall would refuse some paths that a link can forward.
 */
@Component
record StaffVisits(
    Visits visits,
    UnknownCodes unknown,
    LooseCodes looseCodes,
    SignIns signIns,
    SingleSignOn singleSignOn,
    DatabaseHealth database,
    Site site) {
  /** More than the longest code, so that the page can say that a code is too long. */
  private static final int MAX_SHOWN_CODE = 200;

  /**
   * Returns null if the visitor is to get the {@linkplain #appPage app's page}. May wait, and may
   * throw a refusal.
   */
  @Nullable VisitAnswer answer(Visit typed) {
    if (database.isDown()) {
      throw Problem.of(DatabaseFault.UNREACHABLE);
    } else if (!DatabaseHealth.retryIfCut(() -> signIns.hasLogin(typed.request()))) {
      return toSignIn(typed);
    }
    Visit visit = typed;
    Target target = visits.find(visit, false);
    if (target == null && typed.domain().staffOnly()) {
      visit = looseCodes.meantBy(typed.code()).map(typed::to).orElse(typed);
      target = visit.equals(typed) ? null : visits.find(visit, false);
    }
    if (target != null && visits.isStaffOnly(visit, target)) {
      return visits.answer(visit, target);
    } else if (!typed.domain().staffOnly() || !typed.reads()) {
      throw UnknownCodes.notFound();
    }
    return typed.domain().isDefault() && typed.code().text().equalsIgnoreCase("app")
        ? unknown.toApp()
        : unknown.fallback(typed);
  }

  /**
   * The path and the query of the directory, or of the page that says that there is no such link.
   */
  String appPage(Visit visit) {
    String directory = StaffPath.directoryOf(visit.domain().host());
    return visit.code().text().isEmpty()
        ? directory + "?" + requireNonNullElse(visit.query(), "")
        : directory
            + "/missing?alias="
            + URLEncoder.encode(Input.cut(visit.code().trimmed().text(), MAX_SHOWN_CODE), UTF_8);
  }

  private VisitAnswer toSignIn(Visit visit) {
    String signIn = requireNonNullElse(singleSignOn.startUrl(), site.url() + "/app/sign-in");
    String back = signIn + "?next=" + URLEncoder.encode(visit.staffTarget(), UTF_8);
    return new VisitAnswer.Redirect(
        303, back.length() <= Site.MAX_TARGET_BYTES ? back : signIn, VisitAnswer.NO_STORE);
  }
}
