package dev.terse.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.terse.platform.store.Digest;
import java.io.IOException;
import java.time.Duration;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.CacheControl;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;
import org.springframework.web.servlet.resource.PathResourceResolver;

/**
 * Serves the app's scripts and style sheets under a path that changes with their content. A browser
 * then loads the many small files once.
 */
@Component
final class Assets implements WebMvcConfigurer {
  private final String folder;

  Assets() throws IOException {
    // The pattern takes the files that end in .css or .js.
    SortedSet<String> digests = new TreeSet<>();
    for (Resource file :
        new PathMatchingResourcePatternResolver().getResources("classpath:/assets/*s")) {
      digests.add(Digest.hex(file.getContentAsString(UTF_8)));
    }
    folder = "assets/" + Digest.hex(digests.toString()).substring(0, 12) + "/";
  }

  /** The path below {@code /app/}, with a slash at its end. */
  String folder() {
    return folder;
  }

  @Override
  public void addResourceHandlers(ResourceHandlerRegistry registry) {
    registry
        .addResourceHandler("/app/" + folder + "*")
        .addResourceLocations("classpath:/assets/")
        .setCacheControl(CacheControl.maxAge(Duration.ofDays(365)).immutable());
    // During an upgrade, a page may come from a node of another version. It gets this node's files.
    registry
        .addResourceHandler("/app/assets/*/*")
        .addResourceLocations("classpath:/assets/")
        .setCacheControl(CacheControl.noStore())
        .resourceChain(false)
        .addResolver(
            new PathResourceResolver() {
              @Override
              protected @Nullable Resource getResource(String path, Resource location)
                  throws IOException {
                return super.getResource(path.substring(path.indexOf('/') + 1), location);
              }
            });
  }
}
