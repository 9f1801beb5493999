package dev.terse.platform.store;

import com.zaxxer.hikari.HikariDataSource;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.resource.Delay;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.data.redis.autoconfigure.ClientResourcesBuilderCustomizer;
import org.springframework.boot.data.redis.autoconfigure.LettuceClientOptionsBuilderCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionTemplate;

/** Opens the database, and makes the client of Redis give up quickly and come back soon. */
@Configuration(proxyBeanMethods = false)
class StoreConfiguration {
  /** The pools depend on this bean, so an embedded server stops only after its last user has. */
  @Bean
  DatabaseServer databaseServer(Environment settings) {
    DatabaseServer.warning(settings::getProperty)
        .ifPresent(LoggerFactory.getLogger(DatabaseServer.class)::warn);
    return DatabaseServer.open(settings::getProperty).await();
  }

  /** Whatever uses the database depends on the pools, so it finds the schema migrated. */
  @Bean
  Pools pools(
      DatabaseServer server,
      DatabaseWrites writes,
      @Value("${terse.db-connections:21}") String connections) {
    Pools pools = new Pools(server, writes, connections);
    server.migrate("latest");
    return pools;
  }

  @Bean
  @ConfigurationProperties("spring.datasource.hikari")
  HikariDataSource dataSource(Pools pools) {
    return pools.main();
  }

  @Bean
  TransactionTemplate transactionTemplate(PlatformTransactionManager manager) {
    return new TransactionTemplate(manager);
  }

  /**
   * Behind a pooler, a session's setting would reach other clients. So each transaction sets its
   * own.
   */
  @Bean
  TransactionExecutionListener limitTransactions(DatabaseServer server, HikariDataSource pool) {
    return new TransactionExecutionListener() {
      @Override
      public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        if (failure == null && server.isBehindPooler()) {
          try {
            new JdbcTemplate(pool)
                .execute("set local " + String.join("; set local ", Pools.TIME_LIMITS));
          } catch (DataAccessException broken) {
            // Throwing here would leave the transaction bound to this thread. Its next statement
            // fails too.
          }
        }
      }
    };
  }

  /** By default Lettuce queues commands without bound while disconnected, and replays them. */
  @Bean
  LettuceClientOptionsBuilderCustomizer rejectWhileDisconnected() {
    return options ->
        options
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
            .replayFilter(command -> true)
            .requestQueueSize(4096);
  }

  @Bean
  ClientResourcesBuilderCustomizer reconnectEverySecond() {
    return resources -> resources.reconnectDelay(Delay.constant(Duration.ofSeconds(1)));
  }
}
