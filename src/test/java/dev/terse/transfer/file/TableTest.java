package dev.terse.transfer.file;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.terse.testing.Workbooks;
import dev.terse.transfer.file.columns.Column;
import dev.terse.transfer.file.columns.Dates;
import dev.terse.transfer.file.columns.Reading;
import dev.terse.transfer.file.columns.Row;
import dev.terse.transfer.file.columns.Table;
import dev.terse.transfer.file.columns.UnreadableFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableTest {
  @TempDir Path folder;

  private static final String CLEAN =
      """
      URL,Alias,Title,Created,Clicks
      https://a.example/é,café,"One, two",2024-03-14 09:05,1532
      b.example,,,,
      """;

  private List<String> read(byte[] file) throws IOException {
    Table table = Tables.open(() -> new ByteArrayInputStream(file), Reading.UNAIDED);
    List<String> rows = new ArrayList<>();
    table.read(
        row -> {
          Cells cells = new Cells(row, table.header().layout(), new Dates(null, ZoneOffset.UTC));
          rows.add(
              Arrays.asList(
                      row.get(Column.URL),
                      row.get(Column.CODE),
                      row.get(Column.TITLE),
                      cells.time(Column.CREATED_AT),
                      cells.count(Column.CLICKS))
                  .toString());
        });
    return rows;
  }

  static Stream<byte[]> savings() throws IOException {
    ByteArrayOutputStream xlsx = new ByteArrayOutputStream();
    try (var book = new org.dhatim.fastexcel.Workbook(xlsx, "test", "1.0")) {
      Worksheet sheet = book.newWorksheet("Links");
      sheet.value(0, 0, "Our links");
      List<String> texts =
          List.of(
              "URL",
              "Alias",
              "Title",
              "Created",
              "Clicks",
              "https://a.example/é",
              "café",
              "One, two");
      IntStream.range(0, texts.size()).forEach(n -> sheet.value(2 + n / 5, n % 5, texts.get(n)));
      sheet.value(3, 3, LocalDateTime.of(2024, 3, 14, 9, 5));
      sheet.value(3, 4, 1532);
      sheet.value(5, 0, "b.example");
    }
    Stream<byte[]> encodings =
        Stream.of("UTF-8", "UTF-16", "UTF-16LE", "x-UTF-16LE-BOM", "windows-1252")
            .map(name -> CLEAN.getBytes(Charset.forName(name)));
    Stream<byte[]> texts =
        Stream.of(
                "\uFEFF" + CLEAN,
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                CLEAN.replace("\n", "\n\n,,,,\n"),
                "Our links, by URL\n\n" + CLEAN,
                "sep=;\n" + CLEAN.replaceAll(",(?! )", ";").replace("1532", "1.532"),
                CLEAN.replaceAll(",(?! )", "\t"),
                CLEAN.replaceAll(",(?! )", " , "),
                CLEAN.replace("1532", "\"1,532\""),
                CLEAN.replace("1532", "1.532E+03"),
                CLEAN.replace("URL,Alias", "long_url,SHORT CODE"),
                "[{\"url\": \"https://a.example/é\", \"alias\": \"café\", \"title\": \"One, two\","
                    + " \"created\": 1710407100, \"clicks\": 1532},\n"
                    + "{\"url\": \"b.example\"}]")
            .map(text -> text.getBytes(UTF_8));
    return Stream.of(encodings, texts, Stream.of(xlsx.toByteArray())).flatMap(files -> files);
  }

  @ParameterizedTest
  @MethodSource("savings")
  void howeverItWasSavedItReadsTheSame(byte[] file) throws IOException {
    assertThat(read(file))
        .containsExactly(
            "[https://a.example/é, café, One, two, 2024-03-14T09:05:00Z, 1532]",
            "[b.example, null, null, null, null]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-03-14T10:05:00+01:00",
        "2024-03-14T09:05:00.000Z",
        "2024-03-14T09:05:00+0000",
        "2024-03-14 09:05:00 UTC",
        "2024/3/14 9:05",
        "14.03.2024 09:05",
        "14/03/24 09:05",
        "14 Mar 2024 09:05",
        "March 14, 2024 at 9:05 AM",
        "Thu, 14 Mar 2024 09:05:00 GMT",
        "14-Mar-24 9:05",
        "1710407100000",
        "1710407100.0",
        "45365.378472"
      })
  void readsADate(String text) {
    assertThat(new Dates(null, ZoneOffset.UTC).read(text)).isEqualTo("2024-03-14T09:05:00Z");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-02-30",
        "yesterday",
        "2024-03-14 09:05 PST",
        "14 Foo 2024",
        "2024-03-14 25:00"
      })
  void refusesWhatIsNoDate(String text) {
    assertThatThrownBy(() -> new Dates(null, ZoneOffset.UTC).read(text))
        .isInstanceOf(DateTimeException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
              a.example,one~b.example,two => no header
              url,title~a.example,"open~https://b.example/,two~ => quote
              url,url~a.example,b.example => Two columns
              [{"url": "a.example"}, {"url" => not valid JSON
              a.example|one~b.example|two~c.example => no header
              Ziel,Art~a.example,Link~b.example,Link => no header
          PK\3\4x => xlsx
          """)
  void refusesAFileThatItCouldMisread(String file, String cause) {
    assertThatThrownBy(() -> read(file.replace('~', '\n').getBytes(UTF_8)))
        .isInstanceOf(UnreadableFile.class)
        .hasMessageContaining(cause);
  }

  @Test
  void oneFileHasOneOrderOfDayAndMonth() {
    assertThat(new Dates(Dates.Order.MDY, ZoneOffset.UTC).read("03.04.2024"))
        .isEqualTo("2024-03-04T00:00:00Z");
    assertThat(new Dates(null, ZoneOffset.UTC).read("03.04.2024"))
        .isEqualTo("2024-04-03T00:00:00Z");
  }

  /** A workbook of one link, with a piece of one of its parts replaced. */
  private byte[] workbook(String part, String pattern, String replacement) throws IOException {
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    try (var book = new org.dhatim.fastexcel.Workbook(plain, "Test", "1.0")) {
      book.newWorksheet("Links").value(0, 0, "https://a.example/");
    }
    Path file = Files.write(folder.resolve("edited.xlsx"), plain.toByteArray());
    try (FileSystem zip = FileSystems.newFileSystem(file)) {
      Path entry = zip.getPath(part);
      assertThat(Files.readString(entry)).containsPattern(pattern);
      Files.writeString(entry, Files.readString(entry).replaceFirst(pattern, replacement));
    }
    return Files.readAllBytes(file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "true"})
  void refusesAWorkbookWhoseDatesCountFrom1904(String flag) throws IOException {
    byte[] file = workbook("xl/workbook.xml", "date1904=\"false\"", "date1904=\"" + flag + "\"");
    assertThatThrownBy(() -> read(file)).hasMessageContaining("1904");
  }

  static Stream<Arguments> greedyRows() {
    return Stream.of(
        Arguments.of("columns A to XFD", "<c r='ZZZZZZ2' t='s'><v>1</v></c>"),
        Arguments.of("columns A to XFD", "<c/>".repeat(20_000)),
        Arguments.of("a type that .xlsx does not define", "<c t='zz'><v>1</v></c>"),
        Arguments.of("not a readable .xlsx", "<c t='s'><v>2000000000</v></c>"),
        Arguments.of(
            "a cell of over",
            "<c t='inlineStr'><is>" + "<r><t>aaaaaaaaaa</t></r>".repeat(30_000) + "</is></c>"),
        Arguments.of("a tag of over", "<c x='" + ">".repeat(2 << 20) + "'/>"),
        Arguments.of("100 levels", "<a>".repeat(200)),
        Arguments.of(
            "different names",
            IntStream.range(0, 3000).mapToObj("<a%d/>"::formatted).collect(Collectors.joining())));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("greedyRows")
  void namesTheLimitThatAWorkbookBreaks(String cause, String cells) throws IOException {
    byte[] file = Workbooks.zip(Workbooks.parts("<row r='2'>" + cells + "</row>"));
    assertThatThrownBy(() -> read(file))
        .isInstanceOf(UnreadableFile.class)
        .hasMessageContaining(cause);
  }

  @Test
  void limitsAWorkbooksSharedTexts() throws IOException {
    Map<String, String> parts = Workbooks.parts("<row><c t='s'><v>1</v></c><c r='XFD1'/></row>");
    assertThat(read(Workbooks.zip(parts))).containsExactly("[a.example, null, null, null, null]");
    parts.put(
        "xl/sharedStrings.xml",
        "<sst>" + ("<si><t>" + "a".repeat(250_000) + "</t></si>").repeat(101) + "</sst>");
    assertThatThrownBy(() -> read(Workbooks.zip(parts))).hasMessageContaining("24 MiB");
  }

  @Test
  void keepsNoMoreOfAJsonRowsTagsThanShowsThemToBeTooLong() throws IOException {
    String tags = String.join(",", Collections.nCopies(20, "\"" + "я".repeat(262_000) + "\""));
    List<Row> rows = new ArrayList<>();
    byte[] file = ("[{\"url\":\"a.example\",\"tags\":[" + tags + "]}]").getBytes(UTF_8);
    Tables.open(() -> new ByteArrayInputStream(file), Reading.UNAIDED).read(rows::add);

    assertThat(rows.get(0).get(Column.TAGS)).hasSize(262_004);
  }

  @Test
  void refusesARowTooLargeToHold() throws IOException {
    String cell = "<c t=\"inlineStr\"><is><t>" + "a".repeat(200_000) + "</t></is></c>";
    byte[] file = workbook("xl/worksheets/sheet1.xml", "</row>", cell.repeat(25) + "</row>");
    assertThatThrownBy(() -> read(file)).hasMessageContaining("in one row");
  }
}
