package dev.postern.cli.init;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Suggests the build of a Maven or a Gradle project. */
final class JavaBuilds {
    private static final NavigableSet<Integer> LONG_TERM_VERSIONS = new TreeSet<>(List.of(17, 21, 25));
    private static final int DEFAULT_VERSION = 21;

    private JavaBuilds() {}

    /** It uses the image's Maven, since the wrapper fails on the image's {@code MAVEN_CONFIG}. */
    static Build maven(BuildFiles files) throws RunFailure {
        String mvn = "mvn --batch-mode --no-transfer-progress ";
        int version = jdkFor(files.find(
                "<(?:(?:maven\\.compiler\\.)?(?:release|source|target)|java\\.version)>\\s*(?:1\\.)?(\\d{1,2})\\s*<",
                "pom.xml"));
        return new Build(
                "maven:3-eclipse-temurin-" + version,
                Map.of(),
                List.of(mvn + "test-compile"),
                Build.test(mvn + "verify"),
                List.of());
    }

    static Build gradle(BuildFiles files) throws RunFailure {
        String gradle = files.has("gradlew") ? "sh gradlew " : "gradle ";
        int version = jdkFor(files.find(
                "(?:JavaLanguageVersion\\.of\\(|jvmToolchain\\(|JavaVersion\\.VERSION_(?:1_)?)(\\d{1,2})",
                "build.gradle",
                "build.gradle.kts"));
        return new Build(
                "gradle:jdk" + version,
                Map.of(),
                List.of(gradle + "testClasses"),
                Build.test(gradle + "check"),
                files.hostsAfter("^distributionUrl=", "gradle/wrapper/gradle-wrapper.properties"));
    }

    /** Returns the oldest long-term version that compiles for all of these. */
    private static int jdkFor(List<String> targets) {
        int newest = targets.stream().mapToInt(Integer::parseInt).max().orElse(DEFAULT_VERSION);
        return requireNonNullElse(LONG_TERM_VERSIONS.ceiling(newest), newest);
    }
}
