package dev.terse;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses SOURCE =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.terse");

  /** Each package, and the others that it may use. */
  private static final String ALLOWED =
      """
      code:
      destination:
      setting:
      embedded: setting
      store: setting
      http: setting store code destination
      admission: http
      cell: setting http code
      access: setting store http code destination
      domain: setting store http code destination
      link: store http cell code destination access domain
      shorten: setting store http cell code destination access domain link
      click: setting store http destination access domain link
      redirect: setting store http admission cell code destination access domain link click
      openapi: http access
      qr: http access domain link
      layout: http
      transfer: store http cell destination access domain link shorten layout
      backup: store http
      cli: backup embedded
      web: http code destination access domain link shorten click transfer
      """;

  @Test
  void packagesUseOnlyWhatTheyMay() {
    Map<String, List<String>> allowed =
        ALLOWED
            .lines()
            .map(line -> List.of(line.split(":? |:$", -1)))
            .collect(Collectors.toMap(names -> names.get(0), names -> names));
    SOURCE.stream()
        .filter(type -> !type.getPackageName().equals("dev.terse"))
        .forEach(
            type -> {
              Stream<String> used =
                  type.getDirectDependenciesFromSelf().stream()
                      .map(use -> use.getTargetClass().getPackageName())
                      .filter(name -> name.startsWith("dev.terse"))
                      .map(ArchitectureTest::feature);
              assertThat(used)
                  .as(type.getName())
                  .isSubsetOf(allowed.get(feature(type.getPackageName())));
            });
    slices().matching("dev.terse.(*)..").should().beFreeOfCycles().check(SOURCE);
  }

  @Test
  void codesAndDestinationsNeedNoFramework() {
    classes()
        .that()
        .resideInAnyPackage("dev.terse.code", "dev.terse.destination")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.terse..", "java..", "com.ibm.icu..", "org.jspecify..", "")
        .check(SOURCE);
  }

  private static String feature(String packageName) {
    return packageName.replace("dev.terse.", "");
  }
}
