package dev.terse.transfer.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.terse.access.Caller;
import dev.terse.host.Domains;
import dev.terse.platform.http.Problem;
import dev.terse.testing.Cell;
import dev.terse.testing.Fuzzer;
import dev.terse.testing.Slow;
import dev.terse.testing.Workbooks;
import dev.terse.transfer.file.columns.Dates;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Slow
class FilesFuzzTest {
  // The node starts here, so that its memory does not count against the first file.
  private final Domains domains = Cell.one.bean(Domains.class);
  private final LinkFile.Opener opener = Cell.one.bean(LinkFile.Opener.class);

  @TempDir Path folder;

  /** Does all that an import does short of storing. A refusal must be one that names its cause. */
  private void read(byte[] file) throws IOException {
    ImportOptions options = ImportOptions.of(new Caller(null, null, Set.of()), Map.of(), domains);
    try {
      opener
          .open(Files.write(folder.resolve("file"), file), options, () -> {})
          .read(
              (line, entries) -> {
                try {
                  assertThat(entries.get().origin()).isNotNull();
                } catch (Problem refused) {
                  assertThat(refused.status()).isEqualTo(400);
                }
              });
    } catch (UnreadableFile refused) {
      assertThat(refused).hasMessageEndingWith(".");
    }
  }

  @Test
  void textFiles() {
    Fuzzer.run(
        Fuzzer.texts(
            """
            createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits
            2022-05-06T09:00:00+02:00,s.test,a,https://s.test/a,https://a.example/,"M, n",a|b,12
            """,
            "Links\nURL;Alias;Expires;Max visits;Status\na.example;é;3.4.2030 9:05;1.000;active\n",
            "Link,Custom Link,Destination URL,Engagements\nb.test/a,b.test/B,a.example,1E+3\n",
            "a.example\nhttps://b.example/x\n",
            "-- dump\n"
                + "CREATE TABLE `y_url` (`keyword` text, url text, `timestamp` int(9), KEY"
                + " (url));\n"
                + "INSERT INTO y_url VALUES ('a\\'','a.example',NULL),(0x62,_binary"
                + " 'b.example',-1);\n",
            "# x\n/a https://a.example 302!\n/b/* https://b.example/:splat\n/ https://c.example\n",
            "map $uri $to { default ''; /a \"https://a.example\"; # c\n ~x $1; }\n",
            "[{\"type\":\"table\",\"name\":\"t\",\"data\":[{\"Short\":\"a\",\"Long\":\"a.example/{{.Path}}\",\"Owner\":\"o\"}]}]",
            "{\"shortUrls\":{\"data\":[{\"key\":\"_root\",\"domain\":\"d.test\",\"shortLink\":\"d.test\",\"url\":\"a.example\",\"meta\":{\"maxVisits\":1},\"tags\":[{\"name\":\"t\"}]}],\"pagination\":{\"totalItems\":3}}}",
            "{\"data\":[{\"address\":\"a\",\"target\":\"a.example\",\"password\":true,\"tags\":[\"t\"],\"x\":{\"y\":[1]}}]}",
            """
            {"code":"a","url":"a.example","ignoreCase":true,"visitsSpent":1,"tags":["t"],"redirectStatus":301}
            {"url":"b.example"}
            """),
        this::read);
  }

  @Test
  void workbooks() throws IOException {
    Map<String, String> parts =
        Workbooks.parts(
            "<row r='1'><c r='A1' t='s'><v>0</v></c><c r='B1'"
                + " t='inlineStr'><is><t>created</t></is></c></row><row r='2'><c r='A2'"
                + " t='s'><v>1</v></c><c r='B2'><v>45365.5</v></c></row>");
    Fuzzer.run(List.of(Workbooks.zip(parts)), this::read);
    for (String name : new TreeSet<>(parts.keySet())) {
      Fuzzer.run(
          Fuzzer.texts(parts.get(name)),
          part -> {
            Map<String, String> changed = new HashMap<>(parts);
            changed.put(name, new String(part, UTF_8));
            read(Workbooks.zip(changed));
          });
    }
  }

  @Test
  void dates() {
    Fuzzer.run(
        Fuzzer.texts(
            "2024-03-14T10:05:00.5+01:00",
            "14.03.24 09:05",
            "Thu, 14 Mar 2024 9:05 PM GMT",
            "45365.378",
            "1710407100"),
        input -> {
          String text = new String(input, UTF_8);
          assertThat(Dates.ordersThatFit(text)).isNotEmpty();
          Throwable refusal = catchThrowable(() -> new Dates(null, ZoneOffset.UTC).read(text));
          if (refusal != null) {
            assertThat(refusal).isInstanceOf(DateTimeException.class);
          }
        });
  }
}
