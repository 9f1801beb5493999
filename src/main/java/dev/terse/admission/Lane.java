package dev.terse.admission;

/** A kind of request with threads of its own, so that a flood of one kind holds up no other. */
public enum Lane {
  VISITS(32, 1024),
  API(64, 256),
  /** Bodies too large to read ahead, whose sender decides how long the thread is held. */
  UPLOADS(16, 64),
  /** Health checks and scrapes, which matter most when the others are full. */
  OPERATIONS(4, 64);

  final int threads;
  final int queue;

  Lane(int threads, int queue) {
    this.threads = threads;
    this.queue = queue;
  }
}
