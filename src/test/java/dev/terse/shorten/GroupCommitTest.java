package dev.terse.shorten;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.terse.platform.http.Problem;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class GroupCommitTest {
  @Test
  void anErrorFailsItsItemAndLaterItemsAreStillStored() {
    Function<List<String>, List<String>> commit =
        items -> {
          if (items.contains("deep")) {
            throw new StackOverflowError();
          }
          return items;
        };
    try (var group = new GroupCommit<>(commit)) {
      assertThatThrownBy(() -> group.submit("deep")).isInstanceOf(Problem.class);
      assertThat(group.submit("plain")).isEqualTo("plain");
    }
  }
}
