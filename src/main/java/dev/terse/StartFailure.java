package dev.terse;

import dev.terse.platform.configuration.WrongSetting;
import dev.terse.platform.store.DatabaseFault;
import java.sql.SQLException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringBootExceptionReporter;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.core.Ordered;

/** Reports a failed start as one sentence that names the setting, in place of a stack trace. */
final class StartFailure implements SpringBootExceptionReporter, Ordered {
  @Override
  public boolean reportException(Throwable failure) {
    String sentence = sentence(failure);
    if (sentence != null) {
      System.err.println("Terse cannot start: " + sentence);
    }
    return sentence != null;
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  private static @Nullable String sentence(Throwable failure) {
    String sentence = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof WrongSetting) {
        return cause.getMessage();
      } else if (cause instanceof SQLException refused
          && DatabaseFault.of(refused) == DatabaseFault.REFUSES_WRITES) {
        return "PostgreSQL refuses writes, because its disk is full or it is read-only.";
      } else if (cause instanceof PortInUseException taken) {
        return "port %s is in use, so choose another with SERVER_PORT or MANAGEMENT_SERVER_PORT."
            .formatted(taken.getPort());
      } else if (cause instanceof java.net.BindException refused) {
        return "SERVER_ADDRESS and SERVER_PORT cannot be listened on: "
            + refused.getMessage()
            + ".";
      } else if (cause instanceof BindException wrong) {
        String type =
            wrong.getTarget().getBoxedType().toClass().getSimpleName().toLowerCase(Locale.ROOT);
        sentence =
            WrongSetting.variable(wrong.getName().toString()) + " is not a valid " + type + ".";
      } else if (cause instanceof InvalidConfigurationPropertyValueException wrong) {
        sentence = WrongSetting.variable(wrong.getName()) + " is not valid.";
      } else if (cause.getClass().getSimpleName().endsWith("RedisUrlSyntaxException")) {
        return "SPRING_DATA_REDIS_URL must look like redis://:password@host:6379.";
      }
    }
    return sentence;
  }
}
