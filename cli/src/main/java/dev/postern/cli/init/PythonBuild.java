package dev.postern.cli.init;

import dev.postern.common.RunFailure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Suggests the build of a Python project, with uv, Poetry or pip. */
final class PythonBuild {
    private static final String PIP = "pip install --user ";

    private static final List<String> REQUIREMENTS = List.of(
            "requirements.txt",
            "requirements-dev.txt",
            "requirements-test.txt",
            "dev-requirements.txt",
            "test-requirements.txt");

    private PythonBuild() {}

    static Build of(BuildFiles files) throws RunFailure {
        if (files.has("uv.lock")) {
            return build(files, List.of(PIP + "uv", "uv sync --locked"), "uv run pytest");
        }
        if (files.has("poetry.lock")) {
            return build(files, List.of(PIP + "poetry", "poetry install"), "poetry run pytest");
        }
        return build(files, List.of(PIP + String.join(" ", pipArguments(files))), "python -m pytest");
    }

    private static List<String> pipArguments(BuildFiles files) throws RunFailure {
        List<String> arguments = new ArrayList<>(List.of("pytest"));
        REQUIREMENTS.stream().filter(files::has).forEach(file -> arguments.add("-r " + file));
        if (files.has("setup.py")
                || files.findFirst("^(\\[(project|build-system)])", "pyproject.toml")
                        .isPresent()) {
            // pip only warns of an extra that the project does not have.
            arguments.add("--editable '.[test,tests,dev]'");
        }
        return arguments;
    }

    private static Build build(BuildFiles files, List<String> setup, String test) throws RunFailure {
        boolean hasTests =
                files.firstOf("tests", "test", "pytest.ini", "conftest.py").isPresent()
                        || files.text("pyproject.toml").contains("[tool.pytest");
        return new Build(
                "python:"
                        + files.findFirst("^\\h*(3\\.\\d{1,2})", ".python-version")
                                .orElse("3"),
                Build.PATH_WITH_OWN_PROGRAMS,
                setup,
                hasTests ? Build.test(test) : new LinkedHashMap<>(),
                files.hostsAfter(
                        "(?:\\b(?:url|registry) = \"|^(?:-i|--(?:extra-)?index-url)[ =])",
                        "uv.lock",
                        "poetry.lock",
                        "requirements.txt"));
    }
}
