package dev.terse.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Database;
import dev.terse.testing.IdProvider;
import dev.terse.testing.Log;
import dev.terse.testing.Login;
import dev.terse.testing.Node;
import dev.terse.testing.Parallel;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import dev.terse.testing.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Single sign-on against a provider that others wrote, on two nodes under a base path. */
@Slow
class PeopleTest {
  private static final String START = "/go/app/sign-in/oidc";
  private static final Database database = new Database();
  private static IdProvider provider;
  private static Node one;
  private static Node two;

  private final String name = Cell.word();
  private final String email = name + "@example.com";

  @BeforeAll
  static void start() throws IOException {
    provider = new IdProvider();
    one =
        new Node(
            database,
            provider.settings("terse.base-url=https://s.example/go", "terse.rate-sign-in=0"));
    two =
        new Node(
            database,
            provider.settings("terse.base-url=https://s.example/go", "terse.rate-sign-in=0"));
  }

  @AfterAll
  static void stop() {
    one.close();
    two.close();
    provider.close();
  }

  @AfterEach
  void letTimeRun() {
    two.setTime(null);
  }

  private String claims(String more) {
    return "{'name':'%s','email':'%s','email_verified':true%s}".formatted(name, email, more);
  }

  /** Starts on one node and ends on the other. */
  private static Reply arrive(String subject, String claims) {
    return provider.logIn(one.keyless.get(START), subject, claims).at(two.keyless);
  }

  private static Login signIn(String subject, String claims) {
    Login form = Login.of(one.keyless, null);
    return new Login(
        one.keyless.with(
            "Cookie",
            form.client().headers().get("Cookie")
                + "; "
                + arrive(subject, claims).expect(303).cookie("terse_login")),
        form.token());
  }

  private List<JsonNode> people() {
    return one.admin
        .get("/api/v1/people")
        .json()
        .get("items")
        .valueStream()
        .filter(person -> person.get("name").asString().equals(name))
        .toList();
  }

  private String id() {
    return people().get(0).get("id").asString();
  }

  private static String makeKey(Login login, String role) {
    return login
        .post("/go/app/keys", "name=" + Cell.word() + "&role=" + role)
        .expect(303)
        .cookie("terse_issued")
        .split("=", 2)[1];
  }

  @Test
  void aSignInUsesPkceAndReturnsToThePageThatWasAskedFor() {
    String next =
        one.keyless.get("/go/app/links?q=a%20b").expect(303).location().split("\\?", 2)[1];
    assertThat(one.keyless.get("/go/app/sign-in?" + next).body())
        .contains("https://s.example" + START + "?next=%2Fapp%2Flinks%3Fq%3Da%2520b");
    Reply start = one.keyless.get(START + "?" + next);
    assertThat(start.location())
        .startsWith(provider.issuer())
        .contains(
            "response_type=code",
            "code_challenge_method=S256",
            "state=",
            "nonce=",
            "redirect_uri=https://s.example" + START + "/callback");
    IdProvider.Return back = provider.logIn(start, name, claims(""));
    Reply end = back.at(two.keyless).expect(303);
    assertThat(end.location()).isEqualTo("/go/app/links?q=a%20b");
    Client browser = two.keyless.with("Cookie", end.cookie("terse_login"));
    assertThat(browser.get(end.location()).expect(200).body())
        .contains(name + " · member", ">Mine<", ">All<");
    assertThat(people())
        .singleElement()
        .satisfies(person -> assertThat(person.get("owner").asString()).isEqualTo(email));
    back.at(one.keyless).expect(403);

    two.setTime(Instant.now().plus(Duration.ofMinutes(12 * 60 + 1)).toString());
    browser.get("/go/app/links").expect(303);
    assertThat(
            provider
                .logIn(one.keyless.get(START + "?next=//evil.example"), name, claims(""))
                .at(one.keyless)
                .location())
        .isEqualTo("/go/app/");
  }

  @Test
  void theScopesTheGroupsClaimAndTheLengthOfALoginCanBeSet() {
    try (Node node =
        new Node(
            new Database(),
            provider.settings(
                "terse.oidc.scopes=openid teams",
                "terse.oidc.groups-claim=teams",
                "terse.oidc.session-hours=1"))) {
      Reply start = node.keyless.get("/app/sign-in/oidc");
      assertThat(start.location()).contains("scope=openid%20teams&");
      Reply end =
          provider.logIn(start, name, claims(",'teams':['it']")).at(node.keyless).expect(303);
      assertThat(node.admin.get("/api/v1/people").each("role")).containsExactly("admin");

      Client browser = node.keyless.with("Cookie", end.cookie("terse_login"));
      node.setTime(Instant.now().plus(Duration.ofMinutes(50)).toString());
      browser.get("/app/links").expect(200);
      node.setTime(Instant.now().plus(Duration.ofMinutes(61)).toString());
      browser.get("/app/links").expect(303);
    }
  }

  @Test
  void aPersonWasLastSeenAtTheirLatestSignIn() {
    Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
    for (Instant time : List.of(now, now.plusSeconds(20))) {
      two.setTime(time.toString());
      arrive(name, claims("")).expect(303);
      assertThat(Instant.parse(people().get(0).get("lastSeenAt").asString())).isEqualTo(time);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {'email':'a@elsewhere.example','email_verified':true}                            | no role
          {'email':'a@notexample.com','email_verified':true,'groups':['@example.com','IT']} | no role
          {'email':'a@example.com','email_verified':false}                                 | not verified
          {'email':'a@example.com'}                                                        | not verified
          {'groups':['it'],'iss':'https://other.example'}                                  | another issuer
          {'groups':['it'],'aud':['other']}                                                | another audience
          {'groups':['it'],'nonce':'other'}                                                | nonce
          {'groups':['it'],'exp':1000}                                                     | has expired
          """)
  void aRefusalSaysWhyAndStoresNobody(String claims, String cause) {
    Reply refusal = arrive(name, claims).expect(403);
    assertThat(refusal.body()).contains(cause, "Sign in with single sign-on");
    assertThat(database.number("select count(*) from person where subject = '" + name + "'"))
        .isZero();
  }

  @Test
  void aReturnCountsOnlyInTheBrowserThatStartedIt() {
    IdProvider.Return mine = provider.logIn(one.keyless.get(START), name, claims(""));
    IdProvider.Return theirs = provider.logIn(one.keyless.get(START), name, claims(""));
    String cookieName = theirs.cookie().split("=", 2)[0];
    for (String cookie :
        List.of(
            "a=b",
            mine.cookie(),
            cookieName + "=" + mine.cookie().split("=", 2)[1],
            cookieName + "=e30",
            cookieName + "=!")) {
      assertThat(new IdProvider.Return(theirs.path(), cookie).at(two.keyless).expect(403).body())
          .contains("wrong state");
    }
    // A stolen code is of no use without the verifier of the sign-in that asked for it.
    String stolen = theirs.path().replaceFirst(".*(code=[^&]+).*", "$1");
    new IdProvider.Return(mine.path().replaceFirst("code=[^&]+", stolen), mine.cookie())
        .at(two.keyless)
        .expect(403);
    assertThat(
            new IdProvider.Return(
                    mine.path().replace("code=", "error=access_denied&x="), mine.cookie())
                .at(two.keyless)
                .expect(403)
                .body())
        .contains("access_denied");
    assertThat(people()).isEmpty();
  }

  @Test
  void theRoleFollowsTheProviderAndLimitsPersonalKeys() {
    Login login = signIn(name, claims(",'groups':['other','it']"));
    String secret = makeKey(login, "admin");
    Client key = one.keyless.withKey(secret);
    assertThat(key.get("/api/v1/me").body())
        .isEqualTo("{\"name\":\"%s\",\"owner\":\"%s\",\"role\":\"admin\"}".formatted(name, email));
    key.post("/api/v1/keys", "{'name':'n','role':'viewer'}").expect(403);
    assertThat(
            Login.of(one.keyless, null).post("/go/app/sign-in", "key=" + secret).expect(403).body())
        .contains("cannot sign in");
    String code = key.shorten("{'url':'a.example'}");
    key.patch("/api/v1/links/" + code, "{'title':'t'}").expect(200);
    assertThat(key.get("/api/v1/links/" + code + "/history").each("by"))
        .containsExactly(name, name);

    signIn(name, "{'name':'%s','email':'new@elsewhere.example','groups':'staff'}".formatted(name));
    Cell.withinTwoSeconds(() -> key.get("/api/v1/people").expect(403));
    assertThat(key.get("/api/v1/me").body()).contains(email, "member");
    login.client().get("/go/app/admin/people").expect(403);
    login.post("/go/app/keys", "name=n&role=manager").expect(403);
    one.keyless.withKey(makeKey(login, "viewer")).get("/actuator/prometheus").expect(403);
    String other =
        one.admin
            .post("/api/v1/keys", "{'name':'n','role':'viewer','owner':'" + email + "'}")
            .text("id");
    login.post("/go/app/keys/revoke", "id=" + other).expect(404);

    two.setTime(Instant.now().plus(Duration.ofDays(29)).toString());
    two.keyless.withKey(secret).get("/api/v1/me").expect(200);
    two.setTime(Instant.now().plus(Duration.ofDays(31)).toString());
    two.keyless.withKey(secret).get("/api/v1/me").expect(401);
    two.setTime(null);

    arrive(name, "{'name':'%s'}".formatted(name)).expect(403);
    Cell.withinTwoSeconds(() -> key.get("/api/v1/me").expect(401));
    login.client().get("/go/app/links").expect(303);
    signIn(name, claims(""));
    login.client().get("/go/app/links").expect(303);
    one.admin.post("/api/v1/keys", "{'name':'" + email + "','role':'editor'}").expect(409);
  }

  @Test
  void offboardingEndsAllAccessAndASuccessorInheritsNothing() throws Exception {
    Login login = signIn(name, claims(""));
    String secret = makeKey(login, "member");
    Client key = two.keyless.withKey(secret);
    String kept = key.shorten("{'url':'a.example/kept'}");
    String deleted = key.shorten("{'url':'a.example/deleted'}");
    key.delete("/api/v1/links/" + deleted).expect(204);
    two.awaitChanges(database);
    Login admin = Login.of(one.keyless, Node.ADMIN_KEY);
    String handOver;
    try (Transaction lock = new Transaction(database)) {
      lock.sql.queryForList("select from link where code = ? for update", kept);
      String job =
          key.post("/api/v1/edits", "{'filter':{'all':true},'change':{'url':'late.example'}}")
              .expect(202)
              .text("id");
      await().until(() -> one.admin.get("/api/v1/edits/" + job).text("matched").equals("1"));
      one.as("editor", "heir" + name);
      handOver =
          admin
              .post("/go/app/admin/people/offboard", "id=" + id() + "&newOwner=heir" + name)
              .expect(303)
              .location()
              .replace("/go/app", "/api/v1");
      Cell.withinTwoSeconds(
          () -> {
            key.get("/api/v1/me").expect(401);
            assertThat(one.admin.get("/api/v1/edits/" + job).text("state")).isEqualTo("failed");
          });
    }
    login.on(two).get("/go/app/links").expect(303);
    await()
        .untilAsserted(
            () -> assertThat(one.admin.get(handOver).body()).contains("\"done\"", "\"changed\":2"));
    assertThat(one.admin.get("/api/v1/links/" + deleted).text("owner")).isEqualTo("heir" + name);
    assertThat(two.keyless.get("/go/" + kept).location()).isEqualTo("https://a.example/kept");
    assertThat(arrive(name, claims("")).expect(403).body()).contains("disabled");

    String departed = id();
    one.admin.patch("/api/v1/people/" + departed, "{'owner':'gone" + name + "'}").expect(200);
    Client successor = one.keyless.withKey(makeKey(signIn(name + "2", claims("")), "member"));
    assertThat(successor.get("/api/v1/me").text("owner")).isEqualTo(email + " (2)");
    assertThat(successor.get("/api/v1/edits").each("id")).isEmpty();
    assertThat(one.admin.get("/api/v1/audit?actor=" + departed).each("action"))
        .containsExactly(
            "login.refused", "edit.started", "key.created", "login.started", "person.created");

    one.admin.patch("/api/v1/people/" + departed, "{'disabled':false}").expect(200);
    login.client().get("/go/app/links").expect(303);
    assertThat(key.get("/api/v1/me").text("owner")).isEqualTo("gone" + name);
  }

  @Test
  void aRequestThatWasLetInCannotUndoTheDisabling() throws Exception {
    Client key = one.keyless.withKey(makeKey(signIn(name, claims(",'groups':['it']")), "admin"));
    String id = id();
    try (Transaction disabling = new Transaction(database)) {
      disabling.sql.update("update person set disabled = true where subject = ?", name);
      CompletableFuture<Reply> late =
          CompletableFuture.supplyAsync(
              () -> key.patch("/api/v1/people/" + id, "{'disabled':false}"));
      database.awaitLockWaiters(1);
      disabling.commit();
      late.join().expect(403);
    }
    assertThat(people().get(0).get("disabled").asBoolean()).isTrue();
  }

  @Test
  void aNewPersonGetsNoOwnerNameThatIsInUse() {
    String code = one.admin.shorten("{'url':'a.example','title':'t'}");
    one.admin.patch("/api/v1/links/" + code, "{'owner':'" + email + "'}").expect(200);
    one.as("viewer", email + " (2)");
    List<IdProvider.Return> returns =
        IntStream.range(0, 6)
            .mapToObj(n -> provider.logIn(one.keyless.get(START), name + n, claims("")))
            .toList();
    Parallel.run(6, n -> returns.get(n).at((n % 2 == 0 ? one : two).keyless).expect(303));
    assertThat(people())
        .map(person -> person.get("owner").asString())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(3, 9).mapToObj(n -> email + " (" + n + ")").toList());
  }

  @Test
  void aListedOwnerNameGoesOnlyToThePersonWithThatVerifiedAddress() {
    one.admin
        .post("/api/v1/domains", "{'host':'%1$s','owners':['%1$s','%2$s']}".formatted(name, email))
        .expect(201);
    assertThat(
            me(signIn(Cell.word(), "{'groups':'staff','name':'" + name + "'}"))
                .get("owner")
                .asString())
        .isEqualTo(name + " (2)");
    signIn(Cell.word(), "{'groups':'staff','name':'%1$s','email':'%1$s'}".formatted(email));
    Owners owners = one.bean(Owners.class);
    assertThat(owners.resolve(List.of(name, email))).containsExactly(name, email);
    assertThat(me(signIn(name, claims(""))).get("owner").asString()).isEqualTo(email);
    assertThat(owners.resolve(List.of(email.toUpperCase(Locale.ROOT)))).containsExactly(email);
  }

  private static JsonNode me(Login login) {
    return one.keyless.withKey(makeKey(login, "member")).get("/api/v1/me").json();
  }

  @Test
  void anAddressIsAnOwnerNameOnlyIfItIsVerified() {
    String unverified = "{'groups':'staff','email':'" + email + "'%s}";
    assertThat(
            Stream.of(",'name':'" + name + "'", "", ",'name':'" + email + "'")
                .map(more -> signIn(Cell.word(), unverified.formatted(more)))
                .map(login -> me(login).get("owner").asString()))
        .containsExactly(name, email + " (unverified)", email + " (unverified) (2)");
    assertThat(me(signIn(name, claims(""))).get("owner").asString()).isEqualTo(email);
  }

  @ParameterizedTest
  @ValueSource(strings = {"admin", "Admin", "\u0430dmin", "ad\u200bmin", "anonymous", "newsletter"})
  void aPersonCannotPassForAKey(String given) {
    one.as("viewer", "newsletter");
    signIn(name, claims(""));
    Login login = signIn(name, "{'groups':'staff','name':'" + given + "'}");
    Client key = one.keyless.withKey(makeKey(login, "member"));
    assertThat(
            key.get("/api/v1/links/" + key.shorten("{'url':'a.example','title':'t'}") + "/history")
                .each("by"))
        .containsExactly(given + " (a person)");
  }

  @Test
  void aPersonKeepsTheirSharesWhenTheirOwnerNameChanges() {
    Client key = one.keyless.withKey(makeKey(signIn(name, claims("")), "member"));
    Client narrow = one.keyless.withKey(makeKey(signIn(name, claims("")), "editor"));
    Login login = signIn(name, claims(""));
    login.post("/go/app/shares", "name=" + name).expect(303);
    one.admin.patch("/api/v1/people/" + id(), "{'owner':'new" + name + "'}").expect(200);

    assertThat(key.get("/api/v1/shares").each("owner")).containsExactly("new" + name);
    assertThat(narrow.get("/api/v1/shares").each("id")).isEmpty();
    assertThat(one.as("member", email).get("/api/v1/shares").each("id")).isEmpty();
    key.delete("/api/v1/shares/" + key.get("/api/v1/shares").each("id").get(0)).expect(204);
  }

  @Test
  void aLeaversSharesStopWithAWarningAndComeBackWithAHandOver() {
    signIn(name, claims("")).post("/go/app/shares", "name=" + name).expect(303);
    Client heir =
        one.keyless.withKey(
            makeKey(signIn(name + "2", "{'groups':'staff','name':'heir" + name + "'}"), "member"));
    String page =
        "/app/shared/"
            + database.sql.queryForObject(
                "select token from share where name = ?", String.class, name);
    Login admin = Login.of(one.keyless, Node.ADMIN_KEY);
    assertThat(admin.client().get("/go/app/admin/people?id=" + id()).body())
        .contains("1 shared page");

    admin.post("/go/app/admin/people/offboard", "id=" + id()).expect(303);
    one.keyless.get(page).expect(404);
    assertThat(admin.client().get("/go/app/shares").body()).contains(">Stopped<");

    String edit =
        admin
            .post("/go/app/admin/people/offboard", "id=" + id() + "&newOwner=heir" + name)
            .location();
    await()
        .untilAsserted(
            () ->
                assertThat(admin.client().get(edit).body()).contains("now belong to heir" + name));
    one.keyless.get(page).expect(200);
    assertThat(heir.get("/api/v1/shares").each("stopped")).containsExactly("false");
  }

  @Test
  void aRefusalIsLoggedWithWhatTheProviderSentAndOffersAnotherAccount() {
    try (Log log = new Log()) {
      Reply refusal =
          provider
              .logIn(
                  one.keyless.get(START + "?next=/app/tags"),
                  name,
                  "{'email':'a@b.example','groups':['sales','x\\ny'],'teams':1}")
              .at(two.keyless);
      assertThat(refusal.expect(403).body())
          .contains("a@b.example", START + "?next=%2Fapp%2Ftags&amp;otherAccount=true");
      assertThat(log.text())
          .contains(name, "not verified", "teams", "[sales, x?y]")
          .doesNotContain("TERSE_OIDC_SCOPES");

      arrive(name, "{}").expect(403);
      assertThat(log.text()).contains("TERSE_OIDC_SCOPES");

      IdProvider.Return back = provider.logIn(one.keyless.get(START), name, claims(""));
      new IdProvider.Return(
              back.path().replace("code=", "error=invalid_scope&error_description=No%0Agroups&x="),
              back.cookie())
          .at(two.keyless)
          .expect(403);
      assertThat(log.text()).contains("invalid_scope", "No?groups");
    }
    assertThat(one.keyless.get(START).location()).doesNotContain("prompt");
    assertThat(one.keyless.get(START + "?otherAccount=true").location()).contains("prompt=login");
  }

  @Test
  void peopleAndTheTrailAreInBackups(@TempDir Path folder) {
    String secret = makeKey(signIn(name, claims("")), "editor");
    Path backup = folder.resolve("backup.zip");
    Terminal.run(Terminal.against(one.keyless, Node.ADMIN_KEY), "", "backup", backup).expect(0);
    Database restored = Database.withoutTables();
    Terminal.run(restored.variables(), "", "restore", backup).expect(0);
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Node node =
            new Node(
                restored,
                provider.settings("terse.oidc.issuer=http://127.0.0.1:" + silent.getLocalPort()))) {
      assertThat(node.admin.get("/api/v1/audit").body())
          .isEqualTo(one.admin.get("/api/v1/audit").body())
          .contains("backup.started");
      assertThat(node.admin.get("/api/v1/people").body())
          .isEqualTo(one.admin.get("/api/v1/people").body());
      assertThat(node.keyless.withKey(secret).get("/api/v1/me").text("owner")).isEqualTo(email);

      // This node's provider never answers, which stops neither its start nor a sign-in with a key.
      assertThat(node.keyless.get("/app/sign-in/oidc").expect(503).body())
          .contains("sign in with a key");
      Login.of(node.keyless, Node.ADMIN_KEY).client().get("/app/admin/audit").expect(200);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
