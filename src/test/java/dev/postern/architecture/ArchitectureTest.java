package dev.postern.architecture;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Enforces the layout that docs/contributing.md describes. */
class ArchitectureTest {
    /** Each module, with the modules that it may use. No program is on the right-hand side. */
    private static final Map<String, List<String>> ALLOWED = Map.ofEntries(
            Map.entry("common", List.of()),
            Map.entry("crds", List.of()),
            Map.entry("protocol", List.of("common")),
            Map.entry("agents", List.of("common", "protocol")),
            Map.entry("git", List.of("common", "protocol")),
            Map.entry("forge", List.of("common", "protocol")),
            Map.entry("sinks", List.of("common", "protocol")),
            Map.entry("planner", List.of("common", "protocol", "crds", "agents", "forge")),
            Map.entry("client", List.of("common", "protocol", "crds", "forge", "planner")),
            Map.entry("init", List.of("common", "protocol", "sinks", "forge")),
            Map.entry("gateway", List.of("common", "protocol", "sinks")),
            Map.entry("supervisor", List.of("common", "protocol", "sinks", "git", "agents")),
            Map.entry("courier", List.of("common", "protocol", "sinks", "git", "forge")),
            Map.entry("archive", List.of("common", "protocol", "crds", "agents", "forge")),
            Map.entry("operator", List.of("common", "protocol", "crds", "forge", "planner", "client")),
            Map.entry("cli", List.of("common", "protocol", "crds", "agents", "forge", "planner", "client")));

    private static final int MAX_FILES_IN_A_PACKAGE = 20;

    private static final JavaClasses CODE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("dev.postern")
            .that(not(resideInAnyPackage("dev.postern.kit..")));

    static Set<String> modules() {
        return ALLOWED.keySet();
    }

    private static String[] packagesOf(Stream<String> modules) {
        return modules.map(module -> "dev.postern." + module + "..").toArray(String[]::new);
    }

    @Test
    void everyClassIsInAKnownModule() {
        classes().should().resideInAnyPackage(packagesOf(modules().stream())).check(CODE);
    }

    @ParameterizedTest
    @MethodSource("modules")
    void aModuleUsesOnlyTheModulesThatItMay(String module) {
        Stream<String> forbidden = modules().stream()
                .filter(other -> !other.equals(module) && !ALLOWED.get(module).contains(other));

        noClasses()
                .that()
                .resideInAnyPackage(packagesOf(Stream.of(module)))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packagesOf(forbidden))
                .check(CODE);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.postern.(**)").should().beFreeOfCycles().check(CODE);
    }

    @Test
    void packagesAreSmall() {
        Map<String, Long> files = CODE.stream()
                .filter(type -> type.isTopLevelClass() && !isGenerated(type))
                .collect(groupingBy(JavaClass::getPackageName, counting()));

        assertThat(files)
                .allSatisfy((name, count) -> assertThat(count).as(name).isLessThanOrEqualTo(MAX_FILES_IN_A_PACKAGE));
    }

    @Test
    void thePlannerHasNoClientAndReadsNothing() {
        noClasses()
                .that()
                .resideInAPackage("dev.postern.planner..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "io.fabric8.kubernetes.client.dsl..",
                                "io.fabric8.kubernetes.client.http..",
                                "io.fabric8.kubernetes.client.informers..",
                                "io.javaoperatorsdk..",
                                "java.net.http..",
                                "dev.postern.forge.http..")
                        .or(belongToAnyOf(
                                io.fabric8.kubernetes.client.KubernetesClient.class,
                                io.fabric8.kubernetes.client.KubernetesClientBuilder.class,
                                java.nio.file.Files.class)))
                .check(CODE);
    }

    @Test
    void theProtocolHoldsOnlyData() {
        classes()
                .that(describe("are written by hand", (JavaClass type) -> type.isTopLevelClass() && !isGenerated(type)))
                .and()
                .resideInAPackage("dev.postern.protocol..")
                .should(be(describe(
                        "a record, an enum or a sealed interface",
                        (JavaClass type) -> type.isRecord()
                                || type.isEnum()
                                || type.reflect().isSealed())))
                .check(CODE);
    }

    /** A package that implements one of these interfaces is named only by the class that registers it. */
    @ParameterizedTest
    @CsvSource({
        "dev.postern.agents.spi.AgentCli, dev.postern.agents.AgentClis",
        "dev.postern.forge.ForgeKind, dev.postern.forge.registry.ForgeKinds",
        "dev.postern.operator.spawner.Trigger, dev.postern.operator.SpawnerTriggers"
    })
    void anImplementationIsOnePackageAndOneRegistration(String extensionPoint, String registry) {
        Set<String> packages = CODE.get(extensionPoint).getAllSubclasses().stream()
                .map(JavaClass::getPackageName)
                .collect(toSet());

        assertThat(packages)
                .hasSizeGreaterThan(1)
                .allSatisfy(implementation -> classes()
                        .that()
                        .resideInAPackage(implementation)
                        .should()
                        .onlyHaveDependentClassesThat(
                                resideInAnyPackage(implementation).or(name(registry)))
                        .check(CODE));
    }

    @Test
    void onlyOneClassOfTheCourierObtainsACredentialToUseIt() {
        noClasses()
                .that()
                .resideInAPackage("dev.postern.courier..")
                .and()
                .doNotHaveSimpleName("PushCredentialReader")
                .should()
                .dependOnClassesThat()
                .haveSimpleName("CredentialProvider")
                .check(CODE);
    }

    private static boolean isGenerated(JavaClass type) {
        return type.getSimpleName().equals("package-info")
                || type.getSimpleName().endsWith("Builder");
    }
}
