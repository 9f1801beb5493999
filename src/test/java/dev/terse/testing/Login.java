package dev.terse.testing;

import java.util.regex.Pattern;

/** The web app's cookies and CSRF token, without a browser. */
public record Login(Client client, String token) {
  /** Signs in with a key, or with null only loads the form. */
  public static Login of(Client keyless, String key) {
    Reply form = keyless.get("/app/sign-in").expect(200);
    String token =
        Pattern.compile("name=\"_csrf\" value=\"(.+?)\"")
            .matcher(form.body())
            .results()
            .findFirst()
            .orElseThrow()
            .group(1);
    Login login = new Login(keyless.with("Cookie", cookie(form)), token);
    return key == null
        ? login
        : new Login(
            keyless.with(
                "Cookie",
                cookie(form) + "; " + cookie(login.post("/app/sign-in", "key=" + key).expect(303))),
            token);
  }

  public Reply post(String path, String fields) {
    return client.form(path, fields + "&_csrf=" + token);
  }

  public Client on(Node node) {
    return new Client(node.keyless.base(), client.headers());
  }

  private static String cookie(Reply reply) {
    return reply.header("Set-Cookie").split(";", 2)[0];
  }
}
