package dev.terse;

import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;

/**
 * Gives recurring tasks one thread each, so that those which wait for a frozen PostgreSQL delay no
 * other.
 */
@Configuration(proxyBeanMethods = false)
@EnableScheduling
class Scheduling implements SchedulingConfigurer {
  private final ThreadPoolTaskScheduler scheduler;

  Scheduling(ThreadPoolTaskScheduler scheduler) {
    this.scheduler = scheduler;
  }

  @Override
  public void configureTasks(ScheduledTaskRegistrar tasks) {
    scheduler.setPoolSize(tasks.getFixedDelayTaskList().size());
  }
}
