package dev.terse.transfer.decide;

import dev.terse.platform.store.LateIndexes;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Lets erasing find a link's row in {@link Origins}. While an earlier release imports, it also
 * writes rows that have no link yet.
 */
@Component
final class OriginIndex implements LateIndexes.Source {
  @Override
  public List<LateIndexes.Index> lateIndexes() {
    return List.of(
        new LateIndexes.Index("import_origin_link", "import_origin (link_id) where link_id > 0"));
  }
}
