package dev.postern.cli.init;

import static java.util.stream.Collectors.joining;

import dev.postern.cli.output.SuggestedCommands;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Api;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a recipe and the objects that belong to it. The text is put together by hand, because its comments are a part of it.
 *
 * @param build null if the repository has no build file that {@code init} knows
 * @param image null for the default Station
 */
record RecipeFile(
        RecipeTemplate template,
        String name,
        @Nullable String namespace,
        RemoteRepository remote,
        String tokenKey,
        @Nullable Build build,
        @Nullable String image,
        List<String> hosts) {
    private static final int FLAKY_TEST_REPEATS = 5;

    /** A text that no version of YAML can take for anything else. */
    private static final Pattern PLAIN_SCALAR =
            Pattern.compile("(?i)(?!(yes|no|true|false|on|off|null)$|.*: )[a-z/][\\w./:@~ -]*[\\w./]");

    String text() {
        SuggestedCommands commands = new SuggestedCommands(namespace == null ? List.of() : List.of("-n", namespace));
        StringBuilder text = new StringBuilder("# %s\n# Apply this file, and then: %s\n"
                .formatted(template.purpose(), Text.singleLine(template.usage(name, commands))));
        text.append(recipe());
        if (image != null) {
            text.append("---\n").append(station(image));
        }
        switch (template) {
            case FIX_ISSUE -> text.append("---\n").append(spawner());
            case MIGRATE_FLEET -> text.append("---\n").append(campaign());
            case TASK, UPGRADE_DEPENDENCY, MEND_FLAKY_TEST -> {}
        }
        return text.toString();
    }

    private String recipe() {
        return object(
                "AgentDefinition",
                """
                model: sonnet
                budget: { maxCostUsd: 5 }
                prompt: |
                """ + template.prompt().indent(2).replaceAll("(?m)^ +$", "") + repository() + setup() + checks()
                        + network() + delivery());
    }

    private String repository() {
        String allow = template == RecipeTemplate.MIGRATE_FLEET
                ? list("allow", List.of(remote.repo().owner() + "/*")).indent(6)
                : "";
        return """
                resources:
                  repos:
                    - name: app
                      url: %s
                      # The key of the Secret agent-secrets that holds a token for this repository.
                      token_secret: %s
                """.formatted(scalar(remote.url()), scalar(tokenKey)) + allow;
    }

    private String setup() {
        return build == null || build.setup().isEmpty() ? "" : list("setup", build.setup());
    }

    private String checks() {
        if (build == null || build.checks().isEmpty()) {
            return """
                    # To have each change tested before it is pushed, remove the # below and write your own command.
                    # verify: { checks: [{ name: test, run: sh test.sh }] }
                    """;
        }
        return "# These must pass on a fresh checkout before anything is pushed.\nverify:\n  checks:\n"
                + build.checks().entrySet().stream()
                        .map(check -> "    - name: %s\n      run: %s\n"
                                .formatted(check.getKey(), scalar(repeatedIfFlaky(check.getKey(), check.getValue()))))
                        .collect(joining());
    }

    private String repeatedIfFlaky(String check, String command) {
        return template == RecipeTemplate.MEND_FLAKY_TEST && check.equals(Build.TEST)
                ? "for attempt in $(seq %d); do %s; done".formatted(FLAKY_TEST_REPEATS, command)
                : command;
    }

    private String network() {
        String comment =
                "# The setup, the checks and the agent reach only these hosts. A run prints each one that it was refused.\n";
        return comment
                + (hosts.isEmpty()
                        ? "# network: { allow: [packages.example.com] }\n"
                        : "network:\n" + list("allow", hosts).indent(2));
    }

    private String delivery() {
        return """
                delivery:
                  commitChanges: true
                  pullRequest:
                    base: HEAD
                    titleTemplate: %s
                """.formatted(scalar(template.title()))
                + (remote.apiUrl() == null ? "" : "    apiUrl: " + scalar(remote.apiUrl()) + "\n");
    }

    private String station(String stationImage) {
        Map<String, String> env = build == null ? Map.of() : new TreeMap<>(build.env());
        String variables = env.entrySet().stream()
                .map(variable ->
                        "  - name: %s\n    value: %s\n".formatted(variable.getKey(), scalar(variable.getValue())))
                .collect(joining("", "env:\n", ""));
        return object(
                "Station",
                """
                agentDefRef: %s
                deadlineMinutes: 30
                template:
                  spec:
                    containers:
                      - name: agent
                        image: %s
                """.formatted(scalar(name), scalar(stationImage)) + (env.isEmpty() ? "" : variables.indent(8)));
    }

    private String spawner() {
        return object("AgentSpawner", """
                stationRef: %s
                issues:
                  commands: true
                  followUp: { checks: true, reviews: true, comments: true, conflicts: true }
                """.formatted(scalar(name)));
    }

    private String campaign() {
        return object(
                "AgentCampaign",
                """
                stationRef: %s
                # Nothing starts until you remove this line.
                suspend: true
                parameters:
                  change: Describe the change here.
                # You can also select by topic, as in: { owner: NAME, topics: [service] }
                repos:
                """.formatted(scalar(name))
                        + list("names", List.of(remote.repo().toString())).indent(2)
                        + "approval: Manual\n");
    }

    private String object(String kind, String spec) {
        return "apiVersion: %s/%s\nkind: %s\nmetadata:\n  name: %s\n"
                        .formatted(Api.GROUP, Api.VERSION, kind, scalar(name))
                + (namespace == null ? "" : "  namespace: " + scalar(namespace) + "\n")
                + "spec:\n"
                + spec.replaceAll("(?m)^(?=.)", "  ");
    }

    private static String list(String field, List<String> values) {
        return values.stream().map(value -> "  - " + scalar(value) + "\n").collect(joining("", field + ":\n", ""));
    }

    /** A JSON string is valid YAML. */
    private static String scalar(Object value) {
        String text = value.toString();
        return PLAIN_SCALAR.matcher(text).matches() ? text : Json.write(text);
    }
}
