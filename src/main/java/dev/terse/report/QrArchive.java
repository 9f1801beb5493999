package dev.terse.report;

import dev.terse.host.Domains;
import dev.terse.link.Link;
import dev.terse.link.Links;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFinder;
import dev.terse.platform.http.Permits;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.RequestMemory;
import dev.terse.transfer.Spreadsheet;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.function.IOBiConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.springframework.stereotype.Component;

/** Streams a ZIP file with the QR code of every link of a filter, and an index of them. */
@Component
public final class QrArchive {
  public static final int MAX_LINKS = 10_000;

  /** A PNG with a logo is drawn in colour, which is slow. This bounds the time for one archive. */
  private static final long MAX_COLOR_PIXELS = 3_000_000_000L;

  private final Links links;
  private final LinkFinder finder;
  private final Domains domains;
  private final Logos logos;
  private final RequestMemory memory;

  /** Drawing keeps a core busy. */
  private final Permits permits = new Permits(1, Duration.ofSeconds(10));

  QrArchive(Links links, LinkFinder finder, Domains domains, Logos logos, RequestMemory memory) {
    this.links = links;
    this.finder = finder;
    this.domains = domains;
    this.logos = logos;
    this.memory = memory;
  }

  /** Refuses an archive that would take too long to draw. */
  public static void checkSize(long links, QrStyle style) {
    if (links > MAX_LINKS) {
      throw Problem.invalid("The filter matches more than 10,000 links. Narrow it.");
    } else if (style.logo()
        && style.format() == QrStyle.Format.PNG
        && links * style.size() * style.size() > MAX_COLOR_PIXELS) {
      throw Problem.invalid(
          "size",
          "is too large for so many PNG files with a logo, which may have 3 billion pixels"
              + " together; choose a smaller one, or SVG");
    }
  }

  /** Opens the output only once nothing more can be refused. */
  void write(LinkFilter filter, QrStyle style, IOSupplier<OutputStream> output) throws IOException {
    List<Long> ids = finder.idsAfter(filter, 0, MAX_LINKS + 1);
    checkSize(ids.size(), style);
    try (var unusedPermit = permits.take()) {
      memory.reserve(RequestMemory.PAGE_BYTES + style.bytes() + 500L * ids.size());
      for (Link first : links.page(ids.subList(0, Math.min(1, ids.size())))) {
        // A size that is too small for one code is usually too small for all, so it is refused
        // here.
        Logo logo = style.logo() ? logos.find(first.domainId()).orElse(null) : null;
        var unused = new QrCode(domains.shortUrl(first.shortCode()), style, logo);
      }
      ZipOutputStream zip = new ZipOutputStream(output.get());
      Map<Long, String> problems = draw(ids, style, zip);
      zip.putNextEntry(new ZipEntry("index.csv"));
      Spreadsheet index = Spreadsheet.csv(zip, ',');
      index.heading(List.of("file", "shortUrl", "title", "problem"));
      each(
          ids,
          (number, link) -> {
            String problem = problems.get(link.id());
            String file = problem == null ? fileName(number, link, style) : null;
            String shortUrl = domains.shortUrl(link.shortCode());
            index.row(Stream.of(file, shortUrl, link.settings().title(), problem));
          });
      index.finish();
      zip.finish();
    }
  }

  /** Returns why some links have no file. */
  private Map<Long, String> draw(List<Long> ids, QrStyle style, ZipOutputStream zip)
      throws IOException {
    Map<Long, String> problems = new HashMap<>();
    Map<Integer, Optional<Logo>> lastLogo = new HashMap<>();
    each(
        ids,
        (number, link) -> {
          lastLogo.keySet().retainAll(Set.of(link.domainId()));
          Logo logo =
              style.logo()
                  ? lastLogo.computeIfAbsent(link.domainId(), logos::find).orElse(null)
                  : null;
          try {
            byte[] file = new QrCode(domains.shortUrl(link.shortCode()), style, logo).draw();
            zip.putNextEntry(new ZipEntry(fileName(number, link, style)));
            zip.write(file);
          } catch (Problem refused) {
            problems.put(link.id(), refused.document().detail());
          }
        });
    return problems;
  }

  private void each(List<Long> ids, IOBiConsumer<Integer, Link> step) throws IOException {
    for (int done = 0; done < ids.size(); ) {
      for (Link link :
          links.page(links.firstPage(ids.subList(done, Math.min(ids.size(), done + 500))))) {
        step.accept(++done, link);
      }
    }
  }

  /**
   * The number keeps apart codes that differ only in case or in what is replaced, and keeps a code
   * such as CON from naming a device.
   */
  private static String fileName(int number, Link link, QrStyle style) {
    String name = link.code().replaceAll("[^A-Za-z0-9_-]+", "_");
    return String.format(
        Locale.ROOT,
        "%05d-%s.%s",
        number,
        name.substring(0, Math.min(60, name.length())),
        style.ending());
  }
}
