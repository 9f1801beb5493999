package dev.terse.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Importer;
import dev.terse.testing.Node;
import dev.terse.testing.Program;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Terminal;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** ZBar, which shares no code with the encoder, reads what Terse draws. */
@Slow
class PrintTest {
  private final String host = Cell.word() + ".test";
  private final String logo = "/api/v1/domains/" + host + "/logo";
  @TempDir Path folder;

  PrintTest() {
    Cell.admin.post("/api/v1/domains", "{'host':'" + host + "'}").expect(201);
  }

  private Reply putLogo(byte[] file) {
    return Cell.admin.send(
        "PUT", logo, "application/octet-stream", HttpRequest.BodyPublishers.ofByteArray(file));
  }

  /** Black and white blocks are the worst logo, since they look like modules. */
  private static byte[] picture(int side, String format) throws IOException {
    BufferedImage image = new BufferedImage(side, side, BufferedImage.TYPE_INT_RGB);
    IntStream.range(0, side * side)
        .forEach(
            at ->
                image.setRGB(
                    at % side,
                    at / side,
                    (at % side * 6 / side + at / side * 6 / side) % 2 == 0 ? 0 : 0xffeeee));
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ImageIO.write(image, format, bytes);
    return bytes.toByteArray();
  }

  private String scan(byte[] file, String format) throws IOException {
    Files.write(folder.resolve("code." + format), file);
    if (format.equals("svg")) {
      Program.run(folder, "rsvg-convert", "--output", "code.png", "code.svg");
    }
    // The decoders for linear barcodes are off, because some QR codes make them print warnings.
    return Program.run(
            folder,
            "zbarimg",
            "--quiet",
            "--raw",
            "--nodbus",
            "-Sdisable",
            "-Sqrcode.enable",
            "code.png")
        .strip();
  }

  @ParameterizedTest
  @ValueSource(strings = {"png", "svg"})
  void aCodeWithALogoScansAtTheSmallestSize(String format) throws IOException {
    putLogo(picture(600, format.equals("png") ? "png" : "jpeg")).expect(204);
    for (String alias : List.of("a", "spring-campaign-poster", "x".repeat(128))) {
      String shortUrl =
          Cell.admin
              .post(
                  "/shorten",
                  "{'url':'a.example','domain':'%s','alias':'%s'}".formatted(host, alias))
              .text("shortUrl");
      String path =
          "/api/v1/links/%s/qr?domain=%s&logo=true&scan=true&color=0b7261&background=%%23ffe&format=%s&size="
              .formatted(alias, host, format);
      int smallest =
          Integer.parseInt(
              Cell.admin.get(path + 64).expect(400).text("detail").replaceAll("\\D", ""));
      for (int size : List.of(smallest, 700)) {
        assertThat(scan(Cell.admin.get(path + size).expect(200).raw().body(), format))
            .as("%s at %d", alias, size)
            .isEqualTo(shortUrl + "?qr=1");
      }
      assertThat(ImageIO.read(folder.resolve("code.png").toFile()).getRGB(340, 340) & 0xffffff)
          .isNotIn(0x0b7261, 0xffffee);
    }
  }

  @Test
  void refusesWhatWouldNotScanOrFit() throws IOException {
    String path =
        "/api/v1/links/"
            + Cell.admin.shorten("{'url':'a.example','domain':'" + host + "'}")
            + "/qr?domain="
            + host
            + "&";
    Stream.of("color=ccc", "color=fff&background=000", "color=red", "margin=17", "logo=true")
        .forEach(
            query ->
                assertThat(Cell.admin.get(path + query).expect(400).text("field"))
                    .isEqualTo(query.split("=", 2)[0]));
    byte[] png = picture(8, "png");
    putLogo(Arrays.copyOf(png, 45)).expect(400);
    putLogo("<svg/>".getBytes(UTF_8)).expect(400);
    putLogo(Arrays.copyOf(png, (2 << 20) + 1)).expect(413);
    assertThat(
            putLogo(ByteBuffer.wrap(png).putInt(16, 30_000).putInt(20, 30_000).array())
                .expect(413)
                .body())
        .contains("2,048 pixels");
    putLogo(picture(8, "png")).expect(204);
    Cell.admin.get("/api/v1/qr?logo=true&size=64&domain=" + host).expect(400);
    Cell.admin.delete(logo).expect(204);
    Cell.admin.delete(logo).expect(404);
  }

  @Test
  void aProgressiveJpegIsAcceptedUnlessItHasFarTooManyScans() throws IOException {
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    ImageWriteParam options = writer.getDefaultWriteParam();
    options.setProgressiveMode(ImageWriteParam.MODE_DEFAULT);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var out = ImageIO.createImageOutputStream(bytes)) {
      writer.setOutput(out);
      writer.write(
          null,
          new IIOImage(new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB), null, null),
          options);
    }
    putLogo(bytes.toByteArray()).expect(204);

    String file = bytes.toString(ISO_8859_1);
    int end = file.length() - 2;
    String lastScan = file.substring(file.lastIndexOf("\377\332"), end);
    String repeated = file.substring(0, end) + lastScan.repeat(2500) + file.substring(end);
    assertThat(putLogo(repeated.getBytes(ISO_8859_1)).expect(400).text("detail")).contains("scans");
  }

  @Test
  void theZipHasSafeNamesAndAnIndex() throws IOException {
    String rows =
        """
        url,code,title
        a.example,CON,=1
        a.example,a/b:*,
        a.example,aB,
        a.example,Ab,
        a.example,🦊,
        """;
    assertThat(Importer.summary(new Importer(Cell.admin).run(rows, "domain=" + host)))
        .isEqualTo("done 5 0 0");
    Path zip = folder.resolve("codes.zip");
    Terminal.run(
            Terminal.against(Cell.one.keyless, Node.ADMIN_KEY),
            "",
            "qr",
            zip,
            "--domain",
            host,
            "--size",
            "200")
        .expect(0);
    try (ZipFile file = new ZipFile(zip.toFile())) {
      List<String[]> index =
          new String(file.getInputStream(file.getEntry("index.csv")).readAllBytes(), UTF_8)
              .replace("\"", "")
              .lines()
              .skip(1)
              .map(line -> line.split(",", -1))
              .toList();
      assertThat(index)
          .map(row -> row[0].toLowerCase(Locale.ROOT))
          .hasSize(5)
          .hasSize(file.size() - 1)
          .doesNotHaveDuplicates()
          .allMatch(name -> name.matches("\\d{5}-[\\w-]+\\.png"));
      assertThat(index).map(row -> row[2]).contains("'=1");
      for (String[] row : index) {
        assertThat(scan(file.getInputStream(file.getEntry(row[0])).readAllBytes(), "png"))
            .isEqualTo(row[1]);
      }
    }
  }
}
