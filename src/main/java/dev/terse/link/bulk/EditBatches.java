package dev.terse.link.bulk;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Caller;
import dev.terse.host.Domains;
import dev.terse.job.Job;
import dev.terse.link.Link;
import dev.terse.link.edit.LinkEditor;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.settings.LinkVersion;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Changes one batch of an edit's links, and records that in the same transaction. */
@Component
final class EditBatches {
  /** Few enough that an edit of one of these links never waits long. */
  static final int SIZE = 500;

  private final LinkEditor editor;
  private final EditRecords records;
  private final Domains domains;
  private final TransactionTemplate transaction;

  /**
   * Edits take turns by the batch. So a small one need not wait for a large one, and together they
   * leave connections and memory to requests.
   */
  private final Semaphore turns = new Semaphore(2, true);

  /** One edit's way through its links. */
  final class Run {
    private final Job<EditReport> job;
    private final Caller caller;
    private final LinkEditor.Mode mode;
    private long changed;

    private Run(Job<EditReport> job, Caller caller, LinkEditor.Mode mode) {
      this.job = job;
      this.caller = caller;
      this.mode = mode;
    }

    /** Changes all these links, a batch at a time. */
    void change(List<Long> ids, LinkFilter filter, Function<Link, LinkVersion> plan)
        throws InterruptedException {
      for (int done = 0; done < ids.size(); ) {
        List<Long> batch = ids.subList(done, Math.min(ids.size(), done + SIZE));
        turns.acquire();
        try {
          done +=
              transaction.execute(
                  status -> record(editor.changeAll(caller, batch, filter, mode, plan)));
        } finally {
          turns.release();
        }
      }
    }

    private int record(List<LinkEditor.Result> results) {
      List<LinkEditor.Result> changes =
          results.stream().filter(result -> !result.after().equals(result.before())).toList();
      if (mode != LinkEditor.Mode.DRY_RUN) {
        records.addUndo(job.id(), changes);
      }
      records.addSample(job.id(), changes, changed);
      changed += changes.size();
      long matched = results.stream().filter(LinkEditor.Result::matched).count();
      List<EditReport.LinkProblem> problems =
          results.stream()
              .filter(result -> result.problem() != null)
              .map(
                  result ->
                      new EditReport.LinkProblem(
                          result.link().code(),
                          domains.byId(result.link().domainId()).host(),
                          requireNonNull(result.problem()).document().detail()))
              .toList();
      job.update(
          report -> report.plus(matched - results.size(), matched, changes.size(), problems));
      return results.size();
    }
  }

  EditBatches(
      LinkEditor editor, EditRecords records, Domains domains, TransactionTemplate transaction) {
    this.editor = editor;
    this.records = records;
    this.domains = domains;
    this.transaction = transaction;
  }

  Run run(Job<EditReport> job, Caller caller, LinkEditor.Mode mode) {
    return new Run(job, caller, mode);
  }
}
