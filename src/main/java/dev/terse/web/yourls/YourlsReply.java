package dev.terse.web.yourls;

import dev.terse.platform.http.Json;
import dev.terse.platform.http.Problem;
import dev.terse.platform.http.ProblemType;
import tools.jackson.databind.node.ObjectNode;

/**
 * An answer, before it is written in a {@link Format}.
 *
 * @param simple the one value that stands for the fields in plain text
 */
record YourlsReply(int status, ObjectNode fields, String simple) {
  static ObjectNode object() {
    return Json.MAPPER.createObjectNode();
  }

  static YourlsReply success(ObjectNode fields, Object simple) {
    fields.put("statusCode", "200").putIfAbsent("message", fields.stringNode("success"));
    return new YourlsReply(200, fields, simple.toString());
  }

  static YourlsReply failure(int status, String code, String message) {
    ObjectNode fields =
        object()
            .put("status", "fail")
            .put("code", "error:" + code)
            .put("message", message)
            .put("errorCode", Integer.toString(status))
            .put("statusCode", Integer.toString(status));
    return new YourlsReply(status, fields, message);
  }

  /** Uses YOURLS's code and status where it has one, and else the problem's own. */
  static YourlsReply failure(Problem problem) {
    Problem.Document cause = problem.document();
    if ("url".equals(cause.field())) {
      return failure(400, "nourl", cause.detail());
    }
    if ("alias".equals(cause.field())) {
      int status = cause.status() == ProblemType.OTHER_CELL.status() ? cause.status() : 400;
      return failure(status, "keyword", "keyword" + cause.detail().substring("alias".length()));
    }
    return failure(
        cause.status() == 401 ? 403 : cause.status(),
        cause.type().substring(cause.type().lastIndexOf(':') + 1),
        cause.detail());
  }
}
