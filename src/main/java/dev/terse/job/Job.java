package dev.terse.job;

import java.util.UUID;
import java.util.function.UnaryOperator;

/** A running job, as its work sees it. */
public interface Job<R> {
  UUID id();

  /**
   * Changes the report. Call it at the end of each transaction of the work: the report then commits
   * with the work, and stays true whenever the node dies. If the job was cancelled or its key was
   * revoked, this throws, and so rolls that work back.
   */
  void update(UnaryOperator<R> change);

  /**
   * Notes that the job's report may tell of this domain's links. Such a job is hidden from those
   * who cannot see the links.
   */
  void touches(int domainId);

  /**
   * Throws if {@link #update} would. It is cheap, so work that stores nothing for a long time can
   * call it at every step.
   */
  void checkRunning();
}
