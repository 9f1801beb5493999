package dev.terse.cli.client;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What all commands share. */
public abstract class Action implements Callable<Integer> {
  @Option(names = "--json", description = "Print JSON, one value a line.")
  public boolean json;

  @Spec private @Nullable CommandSpec command;

  private @Nullable Session session;
  private @Nullable Api api;

  public void attach(Session attached) {
    session = attached;
  }

  protected Session session() {
    return requireNonNull(session);
  }

  protected Api api() {
    if (api == null) {
      api = new Api(session());
    }
    return api;
  }

  /** The flag for a field of the API, such as --expires-at for expiresAt. */
  public static String flag(String field) {
    return "--" + field.replaceAll("\\p{Lu}", "-$0").toLowerCase(Locale.ROOT);
  }

  protected CommandSpec command() {
    return requireNonNull(command);
  }

  /**
   * Returns these fields of a request from the flags of the same names, without those that were not
   * given.
   */
  protected ObjectNode given(String... names) {
    ObjectNode fields = Api.fields();
    Stream.of(names)
        .forEach(
            name -> fields.setAll(Api.fields(name, command().findOption(flag(name)).getValue())));
    return fields;
  }

  /** Prints the value under --json, and otherwise these columns. */
  protected void print(Object value, String... columns) {
    session()
        .out()
        .println(
            json
                ? Api.JSON.writeValueAsString(value)
                : Stream.of(columns).map(Session::printable).collect(Collectors.joining("\t")));
  }

  /** Saves a download to a file, or else prints it. Returns the exit code. */
  protected int download(String path, @Nullable Path file) throws IOException {
    if (file != null) {
      api().download(path, file, saved -> {});
      return 0;
    }
    api().download(path, session().out(), false);
    return session().out().checkError() ? Failure.REFUSED : 0;
  }

  protected void warn(String message) {
    session().err().println(Session.printable(message));
  }

  /** Prints each of an object's fields on a line, with its name padded to a width. */
  protected void printLines(JsonNode object, int width) {
    StringJoiner lines = new StringJoiner("\n");
    object.forEachEntry(
        (name, value) ->
            lines.add(
                ("%-" + width + "s %s")
                    .formatted(name, value.isString() ? value.asString() : value)));
    print(object, lines.toString());
  }

  /** Prints an object's fields as columns. */
  protected void printFields(JsonNode object, String... fields) {
    print(
        object,
        Stream.of(fields).map(field -> object.path(field).asString("")).toArray(String[]::new));
  }
}
