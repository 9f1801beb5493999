package dev.terse.platform.cell;

import dev.terse.code.Prefixes;
import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.http.Problem;
import java.util.List;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;

/** Knows which codes belong to this cell, and refuses requests for the others. */
@Component
public final class ThisCell {
  private final Prefixes prefixes;

  public ThisCell(
      @Value("${terse.code.prefix:}") String own, @Value("${terse.cells:}") String cells) {
    Prefixes alone =
        WrongSetting.reading(
            "TERSE_CODE_PREFIX",
            () -> own.isEmpty() ? Prefixes.NONE : new Prefixes(own, List.of(own)));
    prefixes =
        cells.isBlank()
            ? alone
            : WrongSetting.reading(
                "TERSE_CELLS",
                () -> new Prefixes(own, List.of(cells.strip().split("\\s*,\\s*", -1))));
  }

  public Prefixes prefixes() {
    return prefixes;
  }

  /** Throws a 421 that names the owner, unless the code is this cell's. */
  public void requireOwn(String field, String code) {
    if (!prefixes.owns(code)) {
      throw Problem.otherCell(field, prefixes.ownerOf(code));
    }
  }
}
