package dev.terse.job;

import dev.terse.access.Audit;
import java.util.List;

/**
 * A kind of job.
 *
 * @param name stored with each job, and used in messages
 * @param atOnce how many run at the same time on one node
 * @param capacity how many may run or wait on one node
 * @param additions the fields of its report that a node of the first release would refuse, which
 *     have a column of their own
 */
public record Kind<R extends Report<R>>(
    String name,
    Class<R> type,
    int atOnce,
    int capacity,
    List<String> additions,
    Audit.Action started,
    Audit.Action cancelled) {}
