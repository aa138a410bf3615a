package dev.postern.cli.init;

import dev.postern.common.RunFailure;
import dev.postern.planner.run.StationVolumes;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The build tools that {@code init} knows. A repository that has the files of several gets the first that has a check. */
enum BuildTool {
    MAVEN(JavaBuilds::maven, "pom.xml"),
    GRADLE(JavaBuilds::gradle, "settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"),
    GO(BuildTool::go, "go.mod"),
    CARGO(BuildTool::cargo, "Cargo.toml"),
    PYTHON(PythonBuild::of, "pyproject.toml", "setup.py", "requirements.txt"),
    NODE(NodeBuild::of, "package.json"),
    BUNDLER(BuildTool::bundler, "Gemfile"),
    MAKE(BuildTool::make, "Makefile");

    private interface Suggestion {
        Build from(BuildFiles files) throws RunFailure;
    }

    @SuppressWarnings("ImmutableEnumChecker") // Each is a reference to a static method.
    private final Suggestion suggestion;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> markers;

    BuildTool(Suggestion suggestion, String... markers) {
        this.suggestion = suggestion;
        this.markers = List.of(markers);
    }

    static List<BuildTool> usedIn(BuildFiles files) {
        return Stream.of(values())
                .filter(tool -> tool.markers.stream().anyMatch(files::has))
                .toList();
    }

    List<String> markers() {
        return markers;
    }

    Build suggest(BuildFiles files) throws RunFailure {
        return suggestion.from(files);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The newest Go builds a module of any earlier version. */
    private static Build go(BuildFiles files) {
        return new Build(
                "golang:1",
                Map.of("GOPATH", StationVolumes.HOME + "/go"),
                files.has("vendor/modules.txt") ? List.of() : List.of("go mod download"),
                Build.test("go test ./..."),
                List.of());
    }

    private static Build cargo(BuildFiles files) {
        Map<String, String> env = new TreeMap<>(Map.of("CARGO_HOME", StationVolumes.HOME + "/.cargo"));
        // rustup installs the version that such a file names.
        files.firstOf("rust-toolchain.toml", "rust-toolchain")
                .ifPresent(_ -> env.put("RUSTUP_HOME", StationVolumes.HOME + "/.rustup"));
        return new Build("rust:1", env, List.of("cargo fetch"), Build.test("cargo test --workspace"), List.of());
    }

    private static Build bundler(BuildFiles files) throws RunFailure {
        Optional<String> test = files.firstOf("spec")
                .map(_ -> "bundle exec rspec")
                .or(() -> files.firstOf("test").map(_ -> "bundle exec rake test"));
        return new Build(
                "ruby:"
                        + files.findFirst("(\\d+\\.\\d+(\\.\\d+)?)", ".ruby-version")
                                .orElse("3"),
                Map.of("BUNDLE_PATH", StationVolumes.HOME + "/bundle"),
                List.of("bundle install"),
                test.map(Build::test).orElseGet(LinkedHashMap::new),
                files.hostsAfter("^\\h*source\\W{1,3}", "Gemfile"));
    }

    private static Build make(BuildFiles files) throws RunFailure {
        return new Build(
                "buildpack-deps:stable",
                Map.of(),
                List.of(),
                files.find("^(test|check)\\h*:(?!=)", "Makefile").stream()
                        .max(Comparator.comparing("test"::equals))
                        .map(target -> Build.test("make " + target))
                        .orElseGet(LinkedHashMap::new),
                List.of());
    }
}
