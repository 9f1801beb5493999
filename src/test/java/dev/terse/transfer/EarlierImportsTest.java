package dev.terse.transfer;

import static dev.terse.testing.Importer.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.terse.testing.Cell;
import dev.terse.testing.Slow;
import dev.terse.testing.Workbooks;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * A file that an earlier release read differently makes no second links. Each test first imports
 * what that release took the file for.
 */
@Slow
class EarlierImportsTest extends OnOwnDomain {
  @Test
  void anExpiryThatNowEndsADayLater() {
    imports("url,expires\na.example,2090-03-14T00:00:00Z", "spreadsheet done 1 0 0");
    imports("url,expires\na.example,2090-03-14", "spreadsheet done 0 1 0");
    imports("url,expires\na.example,2090-03-13", "spreadsheet done 1 0 0");
    imports("url,expires\na.example,2090-03-14\na.example,2090-03-13", "spreadsheet done 0 2 0");
  }

  @Test
  void aListOfRedirectsWhoseCodesWereNotRead() {
    String file = "Source URL,Target URL\n/a,a.example/1\n/b,a.example/2\n/c,a.example/2";
    assertThat(summary(run(file, "column.alias="))).isEqualTo("done 2 1 0");
    List<String> drawn = codes();
    assertThat(summary(run(file, "dryRun=true"))).isEqualTo("done 3 0 0");
    imports(file, "spreadsheet done 3 0 0");
    assertThat(codes()).hasSize(3).containsAll(drawn).contains("c");
    assertThat(visits("/a", "/b", "/c")).containsExactly("/1", "/2", "/2");
    imports(file, "spreadsheet done 0 3 0");
  }

  @Test
  void aKuttDumpWhoseLinksWentToOneDomain() {
    String brand = "brand." + host;
    Cell.admin.post("/api/v1/domains", "{'host':'" + brand + "'}").expect(201);
    String dump =
        """
        INSERT INTO domains (id, address) VALUES (7,'%s');
        INSERT INTO links (address, target, domain_id, created_at) VALUES ('a','https://a.example/1',7,'2020-01-01'),
          ('b','https://a.example/2',NULL,'2020-01-02'), ('b','https://a.example/2',7,'2020-01-03');
        """
            .formatted(brand);
    assertThat(summary(run(dump, "column.domain="))).isEqualTo("done 2 1 0");
    imports(dump, "Kutt done 2 1 0");
    assertThat(link("a")).contains(brand);
    assertThat(Cell.admin.get("/api/v1/links/b?domain=" + brand).text("createdAt"))
        .startsWith("2020-01-03");
  }

  @Test
  void aWorkbookWhoseHeaderWasMissed() {
    imports("https://a.example/2", "spreadsheet done 1 0 0");
    byte[] file =
        Workbooks.of(
            Map.of(
                "Links",
                "Title|Seite\nOne|Link>https://a.example/1\nTwo|Link>https://a.example/2"));
    assertThat(summary(run(file, ""))).isEqualTo("done 1 1 0");
  }
}
