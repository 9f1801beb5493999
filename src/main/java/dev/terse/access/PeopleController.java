package dev.terse.access;

import dev.terse.platform.http.Body;
import dev.terse.platform.http.Items;
import dev.terse.platform.http.KnownParameters;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/v1")
@Tag(name = "People")
record PeopleController(People people, Audit audit) {
  record Me(
      @Schema(example = "newsletter") String name,
      @Schema(example = "marketing") String owner,
      @Nullable Role role) {}

  @GetMapping("/me")
  @KnownParameters
  @Operation(summary = "Read who the caller is")
  Me getMe(Caller caller) {
    return new Me(caller.name(), caller.owner(), caller.role());
  }

  @GetMapping("/people")
  @KnownParameters
  @Operation(summary = "List the people who have signed in through the provider")
  Items<Person> listPeople() {
    return new Items<>(people.all());
  }

  @PatchMapping("/people/{id}")
  @KnownParameters
  @Operation(summary = "Disable or enable a person, or change their owner name")
  Person editPerson(Caller caller, @PathVariable UUID id, Body<People.Patch> body) {
    return people.change(caller, id, body.value());
  }

  @GetMapping("/audit")
  @KnownParameters
  @Operation(summary = "Read the audit trail, newest first")
  Audit.Page listAudit(@ParameterObject Audit.Query query) {
    return audit.find(query);
  }
}
