package dev.terse.link.bulk;

import static java.util.Objects.requireNonNull;

import dev.terse.access.Audit;
import dev.terse.access.Caller;
import dev.terse.access.Callers;
import dev.terse.host.DestinationPolicy;
import dev.terse.job.Job;
import dev.terse.job.JobQueue;
import dev.terse.job.JobQueue.Work;
import dev.terse.job.JobStore;
import dev.terse.job.Kind;
import dev.terse.link.Link;
import dev.terse.link.edit.LinkChange;
import dev.terse.link.search.LinkFilter;
import dev.terse.link.search.LinkFilters;
import dev.terse.link.search.LinkFinder;
import dev.terse.link.search.LinkQuery;
import dev.terse.link.settings.LinkPatch;
import dev.terse.link.settings.LinkVersion;
import dev.terse.link.settings.Setting;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Starts the jobs that change many links: an edit, the change of a tag, and the undoing of either.
 */
@Component
public final class Edits implements AutoCloseable {
  private static final Kind<EditReport> KIND =
      new Kind<>(
          "edit",
          EditReport.class,
          8,
          32,
          Kind.Additions.NONE,
          Audit.Action.EDIT_STARTED,
          Audit.Action.EDIT_CANCELLED);

  /** Finding links may cost a search of all of them, so many are found at once. */
  private static final int FOUND_AT_ONCE = 25_000;

  private static final int SMALL_ITEM_BYTES = 1500;

  private final JobQueue<EditReport> jobs;
  private final EditBatches batches;
  private final EditRecords records;
  private final Followers followers;
  private final LinkFinder finder;
  private final LinkFilters filters;
  private final DestinationPolicy destinations;
  private final NamedLinks named;
  private final Previews previews;
  private final Clock clock;

  Edits(
      JobStore reports,
      Callers callers,
      EditBatches batches,
      EditRecords records,
      Followers followers,
      LinkFinder finder,
      LinkFilters filters,
      DestinationPolicy destinations,
      NamedLinks named,
      Previews previews,
      Clock clock) {
    this.jobs = new JobQueue<>(KIND, reports, callers);
    this.batches = batches;
    this.records = records;
    this.followers = followers;
    this.finder = finder;
    this.filters = filters;
    this.destinations = destinations;
    this.named = named;
    this.previews = previews;
    this.clock = clock;
  }

  public JobQueue<EditReport> jobs() {
    return jobs;
  }

  public EditReport withDetails(Caller caller, EditReport report) {
    return report.withDetails(
        records.sample(report.id(), caller, Integer.MAX_VALUE),
        report.running() ? null : followers.effectOf(report.id()).notice(),
        report.dryRun() ? previews.percentSearched(report.id()) : null);
  }

  /** Adds only the small items of the sample, so that a list can show many edits. */
  public EditReport withSmallSample(Caller caller, EditReport report) {
    return report.withDetails(records.sample(report.id(), caller, SMALL_ITEM_BYTES), null, null);
  }

  /** How this edit was undone, if an undo has run to its end. */
  public Optional<Undone> undoOf(EditReport edit) {
    return records.undoOf(edit.id());
  }

  public EditReport start(Caller caller, Selection selection, BulkChange change, boolean dryRun) {
    Function<Link, LinkVersion> plan = change.prepare(caller, destinations);
    EditReport report = waiting(caller, dryRun, change.fields(), null);
    String to = change.patch().owner();
    String subject = report.subject() + (to == null ? "" : ", giving the links to " + to);
    LinkQuery query = selection.filter();
    if (query == null) {
      NamedLinks.Found found = named.find(caller, requireNonNull(selection.links()));
      Work<EditReport> work = changeAll(caller, report, found.filter(), plan);
      return jobs.start(caller, found.addTo(report), subject, () -> found.before(work));
    }
    String from = query.owner();
    // Anybody else may name any owner here, and changes only their own links.
    boolean wholeOwner = caller.managesAllLinks() && !query.with("owner", null).narrows();
    // Deleted links go along, so that nothing stays with somebody who has left. They get no other
    // change.
    boolean takesDeleted =
        wholeOwner && from != null && change.fields().equals(List.of(Setting.OWNER.name()));
    LinkFilter filter =
        takesDeleted ? filters.counting(caller, query) : filters.listing(caller, query);
    Work<EditReport> work = changeAll(caller, report, filter.editable(), plan);
    return jobs.start(
        caller,
        report,
        subject,
        () ->
            wholeOwner && from != null && to != null && !dryRun
                ? followers.ofHandOver(caller, from, to, work)
                : work);
  }

  /**
   * Renames a tag on every link that the caller may change, deleted and anonymized ones too, or
   * with no name removes it. A name that exists merges the two.
   */
  public EditReport replaceTag(Caller caller, String given, @Nullable String name) {
    String tag = Setting.tag("tag", given);
    LinkFilter tagged = filters.reachableBy(caller).editableOrAnonymized().tagged(List.of(tag));
    if (finder.count(tagged, 1) == 0) {
      throw new Problem(ProblemType.NOT_FOUND, "No link that you may change has this tag.");
    }
    Function<Link, LinkVersion> plan =
        link -> {
          List<String> replaced =
              link.settings().tags().stream()
                  .flatMap(each -> Stream.ofNullable(each.equals(tag) ? name : each))
                  .distinct()
                  .toList();
          return new LinkVersion(link.settings().with(Setting.TAGS, replaced), link.isDeleted());
        };
    EditReport report = waiting(caller, false, List.of(Setting.TAGS.name()), null);
    Work<EditReport> work =
        job -> changeAll(job, caller, false, tagged, LinkChange.Kind.RETAG, plan);
    return jobs.start(caller, report, () -> followers.ofRename(caller, tag, name, true, work));
  }

  private Work<EditReport> changeAll(
      Caller caller, EditReport report, LinkFilter filter, Function<Link, LinkVersion> plan) {
    return job -> changeAll(job, caller, report.dryRun(), filter, LinkChange.Kind.EDIT, plan);
  }

  private void changeAll(
      Job<EditReport> job,
      Caller caller,
      boolean dryRun,
      LinkFilter filter,
      LinkChange.Kind kind,
      Function<Link, LinkVersion> plan)
      throws InterruptedException {
    long matched = finder.count(filter);
    job.update(report -> report.plus(matched, 0, 0, List.of()));
    LongFunction<LinkChange> change =
        id -> new LinkChange(new LinkChange.Chosen(id, null, filter), kind, plan, null);
    for (long after = 0; ; ) {
      List<Long> ids = finder.idsAfter(filter, after, FOUND_AT_ONCE);
      batches.apply(job, caller, dryRun, ids.stream().map(change::apply).toList());
      if (ids.size() < FOUND_AT_ONCE) {
        return;
      }
      after = ids.get(ids.size() - 1);
    }
  }

  /** Gives all of one owner's links to another, deleted ones too, and their shares. */
  public EditReport handOver(Caller caller, String from, String to) {
    BulkChange change = BulkChange.of(new LinkPatch().set(Setting.OWNER, to));
    EditReport report = waiting(caller, false, change.fields(), null);
    LinkFilter owned = LinkFilter.ownedBy(caller, from).editable();
    Function<Link, LinkVersion> plan = change.prepare(caller, destinations);
    String subject = report.id() + " hands the links of " + from + " to " + to;
    Work<EditReport> work = changeAll(caller, report, owned, plan);
    return jobs.start(caller, report, subject, () -> followers.ofHandOver(caller, from, to, work));
  }

  /** Brings back what an edit changed, also if it was cancelled or failed halfway. */
  public EditReport undo(Caller caller, UUID id) {
    EditReport undone = jobs.get(caller, id);
    if (undone.erases()) {
      throw new Problem(ProblemType.CONFLICT, "Erasing and anonymizing cannot be undone.");
    } else if (undone.running() || undone.dryRun()) {
      throw new Problem(
          ProblemType.CONFLICT,
          undone.dryRun()
              ? "A dry run changed nothing, so there is nothing to undo."
              : "This edit is still running. Cancel it first.");
    }
    return jobs.start(
        caller,
        waiting(caller, false, undone.fields(), id),
        () -> followers.ofUndo(caller, id, job -> undoAll(job, caller, id)));
  }

  private void undoAll(Job<EditReport> job, Caller caller, UUID edit) throws InterruptedException {
    long matched = records.countUndo(edit);
    job.update(report -> report.plus(matched, 0, 0, List.of()));
    SortedMap<Long, EditRecords.Undo> next = records.undoAfter(edit, 0, EditBatches.SIZE);
    while (!next.isEmpty()) {
      List<LinkChange> changes = new ArrayList<>();
      next.forEach(
          (id, undo) ->
              changes.add(
                  new LinkChange(
                      new LinkChange.Chosen(id),
                      LinkChange.Kind.UNDO,
                      link -> undo.applyTo(link.version(), destinations),
                      null)));
      batches.apply(job, caller, false, changes);
      next = records.undoAfter(edit, next.lastKey(), EditBatches.SIZE);
    }
    job.update(
        report -> {
          records.markUndone(edit, new Undone(job.id(), report.tally().rejected()));
          return report;
        });
  }

  private EditReport waiting(
      Caller caller, boolean dryRun, List<String> fields, @Nullable UUID undoes) {
    return EditReport.waiting(caller, dryRun, fields, undoes, clock.instant());
  }

  @Override
  public void close() {
    jobs.close();
  }
}
