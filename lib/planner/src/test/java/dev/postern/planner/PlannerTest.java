package dev.postern.planner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.kit.RejectionCase;
import dev.postern.kit.Yaml;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PlannerTest {
    private static final String FILE_SINK = "output: { sinks: [{ type: file, path: /events/log }] }";
    private static final String EVENTS_VOLUME =
            "{ containers: [{ name: agent, volumeMounts: [{ name: e, mountPath: /events }] }], volumes: [{ name: e, emptyDir: {} }] }";

    private static Readiness readiness(String recipe) throws IOException {
        return Runs.planner().readiness(Runs.mainJob(recipe, "{}", "{}").recipe(), Planner.PLAIN_STATION);
    }

    @ParameterizedTest
    @MethodSource("dev.postern.kit.RejectionCase#all")
    void findsExactlyTheExpectedProblems(RejectionCase rejection) throws IOException {
        RunRequest run = Runs.read("main-job", rejection.recipe(), rejection.agent(), rejection.pod());

        List<Problem> problems = Runs.planner().problems(run);

        assertThat(problems).zipSatisfy(rejection.problems(), (problem, expected) -> {
            assertThat(problem.reason().value()).isEqualTo(expected.reason());
            assertThat(problem.message()).contains(expected.says());
        });
        assertThatThrownBy(() -> Runs.planner().render(run))
                .hasMessageContaining(rejection.says())
                .isInstanceOfSatisfying(
                        Rejection.class,
                        thrown -> assertThat(thrown.reason().value()).isEqualTo(rejection.reason()));
    }

    @Test
    void aRecipeWithoutACredentialIsReadyForABroker() throws IOException {
        assertThat(readiness("resources: { repos: [{ name: app, url: acme/app }] }"))
                .isEqualTo(new Readiness(List.of(), true));
    }

    @Test
    void aBrokerDoesNotExcuseAnAppOnAForgeWithoutApps() throws IOException {
        Readiness readiness = readiness("""
                resources: { repos: [{ name: app, url: "https://git.example.com/a/b", github_app: { id: 1, key_secret: K } }] }
                delivery: { pullRequest: { apiUrl: "https://git.example.com/api/v1" } }""");

        assertThat(readiness.problems()).map(Problem::reason).containsExactly(Reason.NO_CREDENTIAL);
    }

    @Test
    void aRecipeIsReadyWithoutATargetRepoBecauseAnAgentCanNameOne() throws IOException {
        assertThat(readiness("""
                resources: { repos: [{ name: app, url: "https://git.example.com/app.git", token_secret: T }] }
                delivery: { pullRequest: { apiUrl: "https://git.example.com/api/v1" } }""").problems()).isEmpty();
    }

    @Test
    void aRecipeWhosePromptIsTooLongByItselfIsNotReady() throws IOException {
        assertThat(readiness("prompt: " + "x".repeat(524_289)).problems())
                .map(Problem::reason)
                .containsExactly(Reason.PROMPT_TOO_LONG);
    }

    @Test
    void aRecipeIsNotBlamedForWhatOneOfItsStationsProvides() throws IOException {
        RunRequest valid = Runs.mainJob(FILE_SINK, "{}", EVENTS_VOLUME);
        Recipe invalid = Runs.mainJob("{ execution: batch, " + FILE_SINK + " }", "{}", "{}")
                .recipe();
        Planner planner = Runs.planner();

        assertThat(planner.readiness(valid.recipe(), Planner.PLAIN_STATION).problems())
                .map(Problem::reason)
                .containsExactly(Reason.INVALID_OUTPUT);
        assertThat(planner.readinessOnAny(valid.recipe(), Planner.PLAIN_STATION, List.of(valid.station()))
                        .problems())
                .isEmpty();
        assertThat(planner.readinessOnAny(invalid, Planner.PLAIN_STATION, List.of(valid.station()))
                        .problems())
                .map(Problem::reason)
                .containsExactly(Reason.UNSUPPORTED_EXECUTION);
    }

    @Test
    void manyProblemsDoNotEachRepeatALongList() throws IOException {
        List<Map<String, String>> servers = IntStream.range(0, 500)
                .mapToObj(i -> Map.of("name", "server-" + i, "command", "x"))
                .toList();
        String recipe = Yaml.quote(Map.of(
                "model", "gemini-2.5-pro",
                "allowed_tools", Collections.nCopies(500, "Bash(ls)"),
                "resources", Map.of("mcp_servers", servers)));

        assertThat(readiness(recipe).problems())
                .hasSize(500)
                .allSatisfy(problem -> assertThat(problem.message()).hasSizeLessThan(500));
    }

    @Test
    void manyProblemsDoNotEachRepeatALongContainerName() throws IOException {
        Map<String, Object> source = Map.of("secretRef", Map.of("name", "agent-secrets"));
        Map<String, Object> container = Map.of("name", "x".repeat(10_000), "envFrom", Collections.nCopies(100, source));
        String pod = Yaml.quote(Map.of("containers", List.of(Map.of("name", "agent"), container)));

        assertThat(Runs.planner().problems(Runs.mainJob("{}", "{}", pod)))
                .map(problem -> problem.message().length())
                .hasSize(100)
                .allMatch(length -> length < 500);
    }

    /** Matching this id against these globs would take many minutes. */
    @Test
    void anInvalidModelIdIsNotMatchedAgainstAllowedModels() throws IOException {
        String recipe =
                Yaml.quote(Map.of("model", "gpt-5", "allowedModels", Collections.nCopies(100, "*a".repeat(249) + "b")));
        RunRequest run = Runs.mainJob(recipe, "{}", "{}");
        run.agent().setSpec(run.spec().withModel("a".repeat(1_000_000)));

        assertThat(Runs.planner().problems(run)).map(Problem::reason).containsExactly(Reason.INVALID_MODEL);
    }

    /** A regular expression that backtracks would take many minutes on this rule. */
    @Test
    void aLongInvalidToolRuleIsReportedBesideMcpServers() throws IOException {
        String recipe = Yaml.quote(Map.of(
                "allowed_tools", List.of("Mcp".repeat(300_000) + "!"),
                "resources", Map.of("mcp_servers", List.of(Map.of("name", "docs", "command", "x")))));

        assertThat(readiness(recipe).problems()).map(Problem::field).containsExactly("allowed_tools[0]");
    }

    /** No file name can hold an unpaired surrogate. */
    @Test
    void aRecipeThatCrashesThePlannerIsRejected() throws IOException {
        RunRequest run = Runs.mainJob("output: { watch: [{ event: e, path: \"\\ud800\" }] }", "{}", "{}");
        Planner planner = Runs.planner();

        assertThat(List.<ThrowingCallable>of(
                        () -> planner.validate(run),
                        () -> planner.issueTarget(run),
                        () -> planner.deliveryTarget(run),
                        () -> planner.repos(run)))
                .allSatisfy(call -> assertThatThrownBy(call)
                        .isInstanceOfSatisfying(
                                Rejection.class,
                                rejection -> assertThat(rejection.reason()).isEqualTo(Reason.INVALID_FIELD)));
        assertThat(List.of(
                        planner.problems(run),
                        planner.problemsForIssues(run),
                        planner.readinessOnAny(run.recipe(), run.station(), List.of())
                                .problems()))
                .allSatisfy(
                        problems -> assertThat(problems).map(Problem::reason).containsExactly(Reason.INVALID_FIELD));
    }

    @Test
    void anEmptyTextCountsAsAnAbsentField() throws IOException {
        RunRequest run = Runs.mainJob("skills: [{ configMap: skills, repo: '', path: '' }]", "message: ''", "{}");

        assertThat(Runs.planner().problems(Runs.asRedelivery(run))).isEmpty();
    }

    @Test
    void theRepositoriesOfARunAreKnownDespiteAnUnrelatedProblem() throws Exception {
        RunRequest run = Runs.mainJob("{}", "{}", "hostPID: true");

        assertThat(Runs.planner().repos(run))
                .map(repo -> String.valueOf(repo.name()))
                .containsExactly("acme/app");
        assertThat(Runs.planner().issueTarget(run).repo()).hasToString("acme/app");
    }

    @Test
    void aSpawnerForIssuesNeedsARecipeWithDelivery() {
        assertThatThrownBy(() -> Runs.planner().issueTarget(Runs.mainJob("delivery: null", "{}", "{}")))
                .hasMessageStartingWith("issues needs a recipe with delivery");
    }
}
