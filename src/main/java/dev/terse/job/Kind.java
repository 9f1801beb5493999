package dev.terse.job;

import dev.terse.access.Audit;
import java.util.List;
import tools.jackson.databind.node.ObjectNode;

/**
 * A kind of job.
 *
 * @param name stored with each job, and used in messages
 * @param atOnce how many run at the same time on one node
 * @param capacity how many may run or wait on one node
 */
public record Kind<R extends Report<R>>(
    String name,
    Class<R> type,
    int atOnce,
    int capacity,
    Additions additions,
    Audit.Action started,
    Audit.Action cancelled) {
  /**
   * The fields of a report that an older node would refuse. Each list has a column of its own,
   * which that node does not read.
   */
  public record Additions(List<String> sinceFirstRelease, List<String> sinceSecondRelease) {
    public static final Additions NONE = new Additions(List.of(), List.of());

    /** Moves these fields into an object of their own. */
    static ObjectNode takeFrom(ObjectNode fields, List<String> names) {
      ObjectNode taken = fields.objectNode();
      names.stream().filter(fields::has).forEach(name -> taken.set(name, fields.remove(name)));
      return taken;
    }
  }
}
