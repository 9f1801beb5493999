package dev.terse.web;

import dev.terse.testing.Database;
import dev.terse.testing.Node;
import dev.terse.testing.Reply;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;

/**
 * What people do in the web app, in a real browser. The journeys of a class run in order, on one
 * instance.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Journey {
  Browser browser;
  Node node;

  @BeforeAll
  void start() {
    browser = new Browser();
    node = new Node(new Database(), "terse.trusted-proxies=127.0.0.1");
  }

  @AfterAll
  void stop() {
    if (browser != null) {
      browser.close();
      node.close();
    }
  }

  void open(String path) {
    browser.driver.get(node.keyless.base() + path);
  }

  void signIn(String key) {
    open("/app/sign-in");
    browser.leave(() -> browser.fill("key", key + Keys.ENTER));
  }

  void openTab(String label) {
    browser.leave(() -> browser.find(".tabs").findElement(By.linkText(label)).click());
    browser.sees(".tabs [aria-current=page]", label);
  }

  /** Ticks rows of the list, chooses a change, and leaves its dialog open. */
  void select(String action, String... codes) {
    for (String code : codes) {
      browser.find("[value='localhost/" + code + "']").click();
    }
    browser.press("Change…");
    browser.choose("#action", action);
  }

  Reply link(String code) {
    return node.admin.get("/api/v1/links/" + code);
  }
}
