package dev.terse.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.testing.Program;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** Headless Chromium, in Kathmandu. */
final class Browser implements AutoCloseable {
  private static final Optional<Path> CHROMIUM =
      find("TERSE_TEST_CHROMIUM", "chromium", "chromium-browser", "google-chrome");
  private static final Optional<Path> DRIVER = find("TERSE_TEST_CHROMEDRIVER", "chromedriver");
  private static final Path SCREENSHOTS = Path.of("target/screenshots");

  final ChromeDriver driver;

  Browser() {
    if (CHROMIUM.isEmpty() || DRIVER.isEmpty()) {
      Program.missing(
          "The browser tests were left out: put chromium and chromedriver on the PATH, or set"
              + " TERSE_TEST_CHROMIUM and TERSE_TEST_CHROMEDRIVER.");
    }
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(CHROMIUM.get().toFile())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--hide-scrollbars",
                "--lang=en-GB");
    // Chromium's sandbox refuses root, and Ubuntu 24.04 blocks it on CI machines. The tests open
    // only Terse's pages.
    if (System.getProperty("user.name").equals("root") || System.getenv("CI") != null) {
      options.addArguments("--no-sandbox");
    }
    driver =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(DRIVER.get().toFile()).build(),
            options);
    driver.manage().timeouts().implicitlyWait(Duration.ofSeconds(10));
    driver.executeCdpCommand(
        "Emulation.setTimezoneOverride", Map.of("timezoneId", "Asia/Kathmandu"));
    driver.executeCdpCommand(
        "Browser.grantPermissions",
        Map.of("permissions", List.of("clipboardReadWrite", "clipboardSanitizedWrite")));
    resize(1200, 800);
  }

  private static Optional<Path> find(String variable, String... programs) {
    return Optional.ofNullable(System.getenv(variable))
        .map(Path::of)
        .or(() -> Stream.of(programs).flatMap(name -> Program.onPath(name).stream()).findFirst());
  }

  WebElement find(String selector) {
    return driver.findElement(By.cssSelector(selector));
  }

  void fill(String id, String text) {
    find("#" + id).clear();
    find("#" + id).sendKeys(text);
  }

  void press(String label) {
    driver
        .findElement(
            By.xpath(
                "//main//*[self::button or self::a or self::summary][normalize-space()='"
                    + label
                    + "']"))
        .click();
  }

  /** Types wherever the focus is. */
  void type(CharSequence... keys) {
    await()
        .ignoreExceptions()
        .until(() -> !driver.switchTo().activeElement().getTagName().equals("body"));
    driver.switchTo().activeElement().sendKeys(keys);
  }

  void sees(String selector, String... texts) {
    eventually(() -> assertThat(find(selector).getText()).contains(texts));
  }

  void eventually(ThrowingRunnable check) {
    await()
        .pollDelay(Duration.ZERO)
        .atMost(Duration.ofSeconds(20))
        .ignoreExceptions()
        .untilAsserted(check);
  }

  /**
   * Checks the page with axe and for overflow, wide and narrow, light and dark. With {@code
   * -Dscreenshots} it also keeps a picture of each.
   */
  void audit(String name) throws IOException {
    Files.createDirectories(SCREENSHOTS);
    try (InputStream axe = Browser.class.getResourceAsStream("/axe.min.js")) {
      driver.executeCdpCommand(
          "Runtime.evaluate", Map.of("expression", new String(axe.readAllBytes(), UTF_8) + ";0"));
    }
    for (int width : List.of(360, 1200)) {
      resize(width, 600);
      resize(
          width,
          ((Long) driver.executeScript("return document.documentElement.scrollHeight")).intValue());
      assertThat((Long) driver.executeScript("return document.documentElement.scrollWidth"))
          .as("width of " + name)
          .isLessThanOrEqualTo(width);
      for (String theme : List.of("dark", "light")) {
        driver.executeCdpCommand(
            "Emulation.setEmulatedMedia",
            Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", theme))));
        if (Boolean.getBoolean("screenshots")) {
          Files.write(
              SCREENSHOTS.resolve(name + "-" + width + "-" + theme + ".png"),
              driver.getScreenshotAs(OutputType.BYTES));
        }
        // Contrast depends on the theme and the rest on the width, so two of the four cover both.
        if ((width == 360) == theme.equals("dark")) {
          assertThat(
                  (List<?>)
                      driver.executeAsyncScript(
                          """
                          axe.run({resultTypes: ["violations"], preload: false}).then(result => arguments[0](result.violations
                            .filter(v => ["serious", "critical"].includes(v.impact)).map(v => v.id + ": " + v.nodes[0].html)))
                          """))
              .as("%s at %d, %s", name, width, theme)
              .isEmpty();
        }
      }
    }
    assertThat(driver.manage().logs().get(LogType.BROWSER).getAll())
        .as("console of " + name)
        .allMatch(entry -> entry.getMessage().matches(".*responded with a status of 4\\d\\d.*"));
  }

  private void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  @Override
  public void close() {
    driver.quit();
  }

  /** A second click of a person's, which may land while the first is still being answered. */
  void doubleClick(String selector) {
    driver.executeScript(
        "const button = arguments[0]; button.click(); setTimeout(() => button.click(), 30)",
        find(selector));
  }
}
