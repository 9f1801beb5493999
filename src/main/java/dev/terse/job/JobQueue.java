package dev.terse.job;

import static java.util.Objects.requireNonNullElse;

import dev.terse.access.Caller;
import dev.terse.access.Callers;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import dev.terse.platform.http.Slice;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Runs the jobs of one kind on this node, and answers for those of every node. */
public final class JobQueue<R extends Report<R>> implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(JobQueue.class);

  private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  private final Kind<R> kind;
  private final JobStore store;
  private final Callers callers;
  private final Semaphore permits;
  private final ThreadPoolExecutor threads;
  private final Map<UUID, Future<?>> unfinished = new ConcurrentHashMap<>();

  /** What a job does. */
  public interface Work<R> {
    void run(Job<R> job) throws IOException, InterruptedException;

    /** Frees what the work holds, whether it has run or not. */
    default void close() {}
  }

  /** Gets work ready on the caller's thread, once the queue has room for it. */
  public interface Preparation<R> {
    Work<R> prepare() throws IOException;
  }

  public JobQueue(Kind<R> kind, JobStore store, Callers callers) {
    this.kind = kind;
    this.store = store;
    this.callers = callers;
    permits = new Semaphore(kind.capacity());
    int size = kind.atOnce();
    var names = new CustomizableThreadFactory(kind.name() + "-");
    threads =
        new ThreadPoolExecutor(size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), names);
    threads.allowCoreThreadTimeOut(true);
  }

  public R start(Caller caller, R report, Preparation<R> preparation) {
    return start(caller, report, report.subject(), preparation);
  }

  /** The subject is what the audit trail says of the job. */
  public R start(Caller caller, R report, String subject, Preparation<R> preparation) {
    if (!permits.tryAcquire()) {
      String detail = "%s %ss are waiting already. Try again when one has ended.";
      throw new Problem(ProblemType.UNAVAILABLE, detail.formatted(kind.capacity(), kind.name()));
    }
    Work<R> work = null;
    try {
      work = preparation.prepare();
      store.add(kind, caller, report, subject);
      enqueue(caller, report.id(), work);
      return report;
    } catch (IOException | RuntimeException failure) {
      finish(report.id(), work);
      throw Problem.from(failure);
    }
  }

  private void enqueue(Caller caller, UUID id, Work<R> work) {
    FutureTask<Boolean> task = new FutureTask<>(() -> run(caller, id, work), true);
    store.alive.put(
        id,
        () -> {
          if (!callers.stillHolds(caller)) {
            end(id, Report.FAILED, accessLost().getMessage());
          }
        });
    unfinished.put(id, task);
    threads.execute(task);
  }

  private final class Running implements Job<R> {
    private final Caller caller;
    private final UUID id;
    private final Set<Integer> domains = ConcurrentHashMap.newKeySet();
    private long checkedAt = System.nanoTime();

    /** Why the job must stop. It is kept here, because a parser may wrap what its input throws. */
    private volatile @Nullable Problem stop;

    Running(Caller caller, UUID id) {
      this.caller = caller;
      this.id = id;
    }

    @Override
    public UUID id() {
      return id;
    }

    @Override
    public void update(UnaryOperator<R> change) {
      if (threads.isShutdown()) {
        stop = new Problem(ProblemType.UNAVAILABLE, "The server was stopped.");
      } else if (!callers.stillHolds(caller)) {
        stop = accessLost();
      } else if (!store.update(kind, id, change)) {
        stop = new Problem(ProblemType.CONFLICT, "This " + kind.name() + " has ended.");
      }
      if (stop != null) {
        throw stop;
      }
    }

    @Override
    public void touches(int domainId) {
      domains.add(domainId);
    }

    @Override
    public void checkRunning() {
      if (System.nanoTime() - checkedAt > CHECK_NANOS) {
        update(UnaryOperator.identity());
        checkedAt = System.nanoTime();
      }
    }
  }

  private void run(Caller caller, UUID id, Work<R> work) {
    Running job = new Running(caller, id);
    try {
      // It may have been cancelled while it waited.
      job.update(UnaryOperator.identity());
      work.run(job);
      store.setDomains(id, job.domains);
      end(id, Report.DONE, null);
    } catch (InterruptedException stopping) {
      end(id, Report.FAILED, "The server was stopped.");
    } catch (IOException | RuntimeException | Error failure) {
      end(id, Report.FAILED, Problem.from(requireNonNullElse(job.stop, failure)).getMessage());
    } finally {
      finish(id, work);
    }
  }

  private Problem accessLost() {
    return new Problem(
        ProblemType.KEY_REQUIRED,
        "The key that started this "
            + kind.name()
            + " was revoked or has expired, or its person has lost access.");
  }

  private void end(UUID id, String state, @Nullable String cause) {
    try {
      // A pool refuses a connection to a thread that has been interrupted.
      Thread.interrupted();
      store.update(kind, id, report -> report.ended(state, cause));
    } catch (RuntimeException failure) {
      log.warn(
          "The end of {} {} could not be recorded: {}",
          kind.name(),
          id,
          NestedExceptionUtils.getMostSpecificCause(failure).toString());
    }
  }

  private void finish(UUID id, @Nullable Work<R> work) {
    store.alive.remove(id);
    unfinished.remove(id);
    permits.release();
    if (work != null) {
      work.close();
    }
  }

  public R get(Caller caller, UUID id) {
    return store.get(kind, caller, id);
  }

  /** Returns the report once a job of this node has ended, or as it is after this long. */
  public R await(Caller caller, UUID id, Duration patience) {
    Future<?> task = unfinished.get(id);
    try {
      if (task != null) {
        task.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException | TimeoutException notDone) {
      // The report says how far it has come.
    }
    return get(caller, id);
  }

  /** The newest first. */
  public List<R> recent(Caller caller) {
    return store.recent(kind, caller);
  }

  /**
   * One page of the jobs that are not dry runs, the newest first, from the one after a given job.
   */
  public Slice<R> realRuns(Caller caller, @Nullable UUID before) {
    return store.realRuns(kind, caller, before);
  }

  /** Once this returns, the job changes nothing more. One that has ended stays as it is. */
  public R cancel(Caller caller, UUID id) {
    store.cancel(kind, caller, get(caller, id));
    return get(caller, id);
  }

  /** Gives the running jobs a moment to record that they were stopped. */
  @Override
  public void close() {
    threads.shutdownNow();
    try {
      if (!threads.awaitTermination(3, TimeUnit.SECONDS)) {
        log.warn("An {} was still running when the server stopped", kind.name());
      }
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
    }
  }
}
