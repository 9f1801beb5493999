package dev.terse.click;

import dev.terse.access.Caller;
import dev.terse.link.Links;
import dev.terse.link.search.LinkFilters;
import dev.terse.link.search.LinkQuery;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Statistics")
record StatisticsController(StatisticsQueries statistics, Links links, LinkFilters filters) {

  @GetMapping("/api/v1/links/{code}/stats")
  @Operation(summary = "Read one link's statistics")
  Statistics getLinkStats(
      Caller caller,
      @PathVariable String code,
      @RequestParam @Nullable String domain,
      @ParameterObject Statistics.Query query) {
    return statistics.of(links.get(caller, domain, code), caller, query);
  }

  @GetMapping("/api/v1/stats")
  @Operation(summary = "Read statistics over many links")
  Statistics getStats(
      Caller caller, @ParameterObject LinkQuery filter, @ParameterObject Statistics.Query query) {
    return statistics.of(filters.counting(caller, filter), query);
  }
}
