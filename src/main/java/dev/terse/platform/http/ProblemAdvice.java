package dev.terse.platform.http;

import dev.terse.platform.store.DatabaseFault;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.beans.TypeMismatchException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;

/** Turns whatever a controller throws into a problem. */
@ControllerAdvice
record ProblemAdvice(ProblemWriter writer) {

  @ExceptionHandler
  void handle(Exception failure, HttpServletRequest request, HttpServletResponse response)
      throws Exception {
    if (DatabaseFault.wasCut(failure)) {
      // ProblemFilter may try the request again.
      throw failure;
    }
    Problem problem;
    if (failure instanceof MethodArgumentNotValidException wrong && wrong.getFieldError() != null) {
      String field = wrong.getFieldError().getField();
      problem =
          Json.wrongType(field, Json.typesOf(wrong.getParameter().getParameterType()).get(field));
    } else if (failure instanceof ErrorResponse refusal) {
      int status = refusal.getStatusCode().value();
      refusal
          .getHeaders()
          .forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
      problem =
          Problem.ofStatus(
              status,
              status == 404 ? "There is nothing at this path." : refusal.getBody().getDetail());
    } else if (failure instanceof TypeMismatchException mismatch) {
      problem =
          Json.wrongType(String.valueOf(mismatch.getPropertyName()), mismatch.getRequiredType());
    } else {
      writer.writeFailure(failure, request, response);
      return;
    }
    writer.write(problem, request, response);
  }
}
