package dev.terse.link.bulk;

import static dev.terse.link.bulk.BulkEditTest.end;
import static dev.terse.link.bulk.BulkEditTest.summary;
import static dev.terse.testing.Cell.admin;
import static dev.terse.testing.Cell.word;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.terse.access.Caller;
import dev.terse.access.Permission;
import dev.terse.testing.Cell;
import dev.terse.testing.Client;
import dev.terse.testing.Reply;
import dev.terse.testing.Slow;
import dev.terse.testing.Transaction;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A lock holds each job in its second batch, so that it can be stopped halfway. */
@Slow
class StoppedJobsTest {
  private static final int LINKS = EditBatches.SIZE + 10;
  private static final String EDIT = "{'filter':{'tag':'old'},'change':{'title':'New'}}";

  private final String owner = word();
  private final Reply key = admin.post("/api/v1/keys", "{'name':'" + owner + "','role':'editor'}");
  private final Client editor = Cell.one.keyless.withKey(key.text("key"));

  @BeforeEach
  void makeLinks() {
    editor
        .post(
            "/shorten/bulk",
            Collections.nCopies(LINKS, "{'url':'a.example','tags':['old']}").toString())
        .expect(200);
  }

  private Transaction holdSecondBatch() throws SQLException {
    Transaction lock = new Transaction(Cell.database);
    lock.sql.queryForList(
        "select id from link where id = (select max(id) from link where owner = ?) for update",
        owner);
    return lock;
  }

  private String startJob(String route, String body) {
    String path = "/api/v1/edits/" + editor.post(route, body).expect(202).text("id");
    await().until(() -> admin.get(path).json().get("changed").asInt() == EditBatches.SIZE);
    return path;
  }

  private String startEdit() {
    return startJob("/api/v1/edits", EDIT);
  }

  private long titled() {
    return Cell.database.number(
        "select count(*) from link where owner = ? and title = 'New'", owner);
  }

  /** Waits until the job's thread has ended, and so has had its chance to do more. */
  private static JsonNode settled(String path) {
    Caller caller = new Caller(null, null, Set.of(Permission.EDIT_ALL));
    Cell.one
        .bean(Edits.class)
        .jobs()
        .await(
            caller,
            UUID.fromString(path.substring(path.lastIndexOf('/') + 1)),
            Duration.ofSeconds(20));
    return admin.get(path).json();
  }

  @Test
  void aCancelOnAnotherNodeStopsAnEditAndItCanBeUndone() throws SQLException {
    String path;
    try (Transaction lock = holdSecondBatch()) {
      path = startEdit();
      editor.post(path + "/undo", null).expect(409);
      assertThat(Cell.two.admin.delete(path).expect(200).text("state")).isEqualTo("cancelled");
    }
    assertThat(summary(settled(path)))
        .isEqualTo("cancelled %d %d 0".formatted(LINKS, EditBatches.SIZE));
    assertThat(titled()).isEqualTo(EditBatches.SIZE);
    assertThat(summary(end(editor, editor.post(path + "/undo", null))))
        .isEqualTo("done %d %1$d 0".formatted(EditBatches.SIZE));
    assertThat(titled()).isZero();
  }

  @Test
  void anUndoThatStoppedHalfwayIsFinishedByRepeatingIt() throws SQLException {
    String undo =
        "/api/v1/edits/"
            + end(editor, editor.post("/api/v1/edits", EDIT)).get("id").asString()
            + "/undo";
    String stopped;
    try (Transaction lock = holdSecondBatch()) {
      stopped = startJob(undo, null);
      editor.delete(stopped).expect(200);
    }
    assertThat(settled(stopped).get("changed").asInt()).isEqualTo(EditBatches.SIZE);
    assertThat(summary(end(editor, editor.post(undo, null))))
        .isEqualTo("done %d 10 0".formatted(LINKS));
    assertThat(titled()).isZero();
  }

  @Test
  void revokingItsKeyStopsAnEdit() throws SQLException {
    String path;
    try (Transaction lock = holdSecondBatch()) {
      path = startEdit();
      Cell.two.admin.delete("/api/v1/keys/" + key.text("id")).expect(204);
    }
    assertThat(settled(path).get("detail").asString()).contains("revoked");
    assertThat(titled()).isEqualTo(EditBatches.SIZE);
  }

  @Test
  void aLinkThatStopsMatchingMeanwhileIsLeftAloneAndOtherEditsGoOn() throws SQLException {
    String path;
    try (Transaction lock = holdSecondBatch()) {
      path = startEdit();
      String other = word();
      Cell.link("'tags':['" + other + "']");
      assertThat(
              admin
                  .patch("/api/v1/tags?tag=" + other, "{'name':'" + word() + "'}")
                  .expect(200)
                  .text("links"))
          .isEqualTo("1");
      lock.sql.update(
          "update link set tags = '{}' where id = (select max(id) from link where owner = ?)",
          owner);
      lock.commit();
    }
    assertThat(summary(settled(path))).isEqualTo("done %d %1$d 0".formatted(LINKS - 1));
    assertThat(titled()).isEqualTo(LINKS - 1);
  }
}
