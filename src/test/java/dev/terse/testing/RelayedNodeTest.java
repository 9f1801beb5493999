package dev.terse.testing;

import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Gives a test class a node of its own, which reaches a database of its own through a relay. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class RelayedNodeTest {
  protected final Database database = new Database();
  protected Relay relay;
  protected Node node;

  @BeforeAll
  void start() throws IOException {
    relay = new Relay(database.address);
    node = new Node(database.settings(relay));
  }

  @AfterAll
  void stop() throws IOException {
    node.close();
    relay.close();
  }
}
