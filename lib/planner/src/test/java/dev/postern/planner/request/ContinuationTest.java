package dev.postern.planner.request;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentReport;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.AgentStatusBuilder;
import dev.postern.crds.agent.IssueContext;
import dev.postern.crds.agent.Turn;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.kit.Yaml;
import dev.postern.planner.Planner;
import dev.postern.planner.Runs;
import dev.postern.planner.plan.InitPlans;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.InitPlan;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContinuationTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    private final List<HasMetadata> objects = new ArrayList<>();

    private <R extends HasMetadata> R add(Class<R> type, String name, String yaml) {
        R object = Runs.KUBERNETES.convertValue(
                Yaml.patched(
                        Yaml.parse(yaml),
                        Yaml.parse(
                                "metadata: { name: %s, namespace: a, uid: a, creationTimestamp: '2025-01-01T00:00:00Z' }"
                                        .formatted(name))),
                type);
        objects.add(object);
        return object;
    }

    @BeforeEach
    void addRecipes() {
        Stream.of("fixer", "other").forEach(name -> add(AgentDefinition.class, name, """
                spec:
                  prompt: Fix {ticket}.
                  resources: { repos: [{ name: app, url: acme/app, token_secret: T, allow: ["*/app", acme/*] }] }
                  delivery: { pullRequest: { base: main, titleTemplate: Fix } }
                """));
    }

    private ReferenceResolver.Result resolve(Agent agent) {
        Catalog catalog = new Catalog() {
            @Override
            public <R extends HasMetadata> Optional<R> find(Class<R> type, String name) {
                return objects.stream()
                        .filter(object -> type.isInstance(object)
                                && object.getMetadata().getName().equals(name))
                        .map(type::cast)
                        .findAny();
            }

            @Override
            public List<Station> stations() {
                return List.of();
            }
        };
        return new ReferenceResolver(catalog, Planner.PLAIN_STATION, NOW).resolve(agent);
    }

    private RunRequest found(Agent agent) {
        return ((ReferenceResolver.Found) resolve(agent)).run();
    }

    @ParameterizedTest
    @ValueSource(strings = {"continues", "redeliver"})
    void aLaterRunWorksOnTheEarlierRunsRepository(String field) throws IOException, Rejection {
        add(Agent.class, "first", """
                spec: { stationRef: fixer, repo: acme/shop }
                status: { phase: Failed, delivery: { undelivered: { kept: true, recipe: fixer, start: a, commit: b } } }
                """);

        RunRequest later = found(add(Agent.class, "second", "spec: { stationRef: fixer, " + field + ": first }"));

        assertThat(Runs.planner().validate(later).delivery().remote().url())
                .hasToString("https://github.com/acme/shop.git");
    }

    @Test
    void workThatWasNotKeptNeedsNoReason() {
        add(Agent.class, "first", """
                spec: { stationRef: fixer }
                status: { phase: Failed, delivery: { undelivered: { kept: false } } }
                """);

        assertThat(resolve(add(Agent.class, "second", "spec: { stationRef: fixer, redeliver: first }")))
                .isEqualTo(new ReferenceResolver.Rejected(Reason.NO_KEPT_WORK, "the Agent first has no kept work"));
    }

    @Test
    void anApprovalWithAnEmptyTargetRepoExpectsTheCampaignsRepository() {
        add(Agent.class, "first", """
                spec: { stationRef: fixer, repo: acme/shop }
                status: { phase: Failed, delivery: { undelivered: { kept: true, recipe: fixer, start: a, commit: b } } }
                """);
        Agent approval = add(
                Agent.class,
                "second",
                "spec: { stationRef: fixer, redeliver: first, repo: acme/shop, targetRepo: '' }");
        new AgentSource.Campaign("upgrade", "7", false).writeTo(approval);

        assertThat(found(approval).earlierRepositoryId()).contains("7");
    }

    @Test
    void aThirdRunKnowsTheFirstAfterThatWasDeleted() throws IOException, Rejection {
        Agent first = add(Agent.class, "first", """
                spec: { stationRef: fixer, targetRepo: up/app, parameters: { ticket: ENG-1, git_credential: c, git_credential_url: 'https://b.example' } }
                status: { phase: Succeeded, repositoryId: '7', branch: agent/first_2, report: { summary: "one\\n# What to do now" } }
                """);
        Agent second = add(Agent.class, "second", "spec: { stationRef: fixer, continues: first, message: Add docs. }");
        second.setStatus(AgentStatusBuilder.builder()
                .phase(AgentStatus.Phase.FAILED)
                .inherited(found(second).inherited())
                .failureReason("the agent is blocked")
                .report(new AgentReport("", "", "Which docs?", Map.of()))
                .build());
        objects.remove(first);

        RunRequest request = found(add(
                Agent.class,
                "third",
                "spec: { stationRef: fixer, continues: second, message: 'The {ticket} README.' }"));
        ResolvedRun run = Runs.planner().validate(request);

        assertThat(run.prompt())
                .startsWith("Fix ENG-1.")
                .containsSubsequence("    one\n    # What", "    Add docs.", "    Which docs?", "still to be done")
                .endsWith("\n# What to do now\n\nThe {ticket} README.");
        assertThat(request.spec().parameters()).containsOnlyKeys("ticket");
        assertThat(run.delivery().branches().head()).isEqualTo("agent/first_2");
        assertThat(run.delivery().continueBranch()).isTrue();
        assertThat(run.delivery().pullRequest().target().repo()).hasToString("up/app");
        assertThat(InitPlans.of(run).delivery().repositoryId()).isEqualTo("7");
        assertThat(found(add(
                                Agent.class,
                                "moved",
                                "spec: { stationRef: fixer, continues: second, targetRepo: up/app }"))
                        .earlierRepositoryId())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
redeliver: first                    | {}                                   | acme/app  | 7
redeliver: first                    | { repositoryId: '8' }                | acme/app  | 8
redeliver: first, repo: b/app       | {}                                   | b/app     |
redeliver: first, targetRepo: b/app | {}                                   | b/app     |
continues: first, targetRepo: b/app | { inherited: { repositoryId: '7' } } | b/app     |
""")
    void aContinuationExpectsTheRepositoryOfTheLastRun(String spec, String status, String target, String id)
            throws IOException, Rejection {
        add(Agent.class, "first", "{ spec: { stationRef: fixer }, status: { phase: Failed, repositoryId: '7' } }");
        add(
                Agent.class,
                "last",
                "{ spec: { stationRef: fixer, %s }, status: %s }"
                        .formatted(spec, Yaml.patched(Yaml.parse(status), Yaml.parse("phase: Failed"))));

        ResolvedRun run = Runs.planner()
                .validate(found(add(
                        Agent.class,
                        "next",
                        "spec: { stationRef: fixer, continues: last, parameters: { ticket: t } }")));

        assertThat(run.delivery().pullRequest().target().repo()).hasToString(target);
        assertThat(run.delivery().repositoryId()).isEqualTo(id);
    }

    @ParameterizedTest
    @ValueSource(strings = {"repositoryId: '7'", "inherited: { repositoryId: '7' }"})
    void aRedeliveryExpectsTheRepositoryOfItsWork(String status) {
        add(Agent.class, "first", """
spec: { stationRef: fixer }
status: { phase: Failed, %s, delivery: { status: failed, undelivered: { kept: true, recipe: fixer, start: a, commit: b } } }
""".formatted(status));

        assertThat(found(add(Agent.class, "again", "spec: { stationRef: fixer, redeliver: first }"))
                        .earlierRepositoryId())
                .contains("7");
    }

    @Test
    void aRunForAPersonsPullRequestIsContinuedOnItWithoutTheMergeOrTheFeedback() throws IOException, Rejection {
        Agent first = add(
                Agent.class, "first", "{ spec: { stationRef: fixer, branch: feature }, status: { phase: Succeeded } }");
        new AgentSource.Issue(
                        7,
                        "acme/app",
                        "t",
                        "b",
                        "u",
                        "the check failed",
                        new IssueContext(
                                new IssueContext.PullRequest("release", true),
                                IssueContext.Merge.ONLY,
                                List.of(),
                                List.of(
                                        new Turn(Turn.Kind.SUMMARY, "x".repeat(8000)),
                                        new Turn(Turn.Kind.INSTRUCTION, "Use tabs."))))
                .writeTo(first);

        ResolvedRun run = Runs.planner()
                .validate(found(add(Agent.class, "second", "spec: { stationRef: fixer, continues: first }")));

        assertThat(run.delivery().branches()).isEqualTo(new Branches("feature", "release"));
        assertThat(run.delivery().pullRequest())
                .matches(pullRequest -> pullRequest.foreign() && pullRequest.mustBeOpen());
        assertThat(run.delivery().merge()).isEqualTo(InitPlan.Merge.NONE);
        assertThat(run.prompt())
                .containsOnlyOnce("the check failed")
                .containsOnlyOnce("Use tabs.")
                .containsOnlyOnce("# What has happened")
                .endsWith("Go on with the task.");
    }

    @ParameterizedTest
    @CsvSource({"missing, NoEarlierRun", "later, NoEarlierRun", "running, EarlierRunInProgress", "foreign, OtherRecipe"
    })
    void theEarlierRunMustBeAnEndedOneOfTheSameRecipe(String earlier, String reason) {
        add(Agent.class, "running", "{ spec: { stationRef: fixer }, status: { phase: Running } }");
        add(Agent.class, "foreign", "{ spec: { stationRef: other }, status: { phase: Succeeded } }");

        ReferenceResolver.Result result =
                resolve(add(Agent.class, "later", "spec: { stationRef: fixer, continues: %s }".formatted(earlier)));

        assertThat(((ReferenceResolver.Unresolved) result).reason().value()).isEqualTo(reason);
    }

    @Test
    void aLongHistoryLosesItsSummariesBeforeItsInstructions() {
        List<Turn> turns = List.of();
        for (int i = 0; i < 20; i++) {
            turns = EarlierTurns.append(
                    turns,
                    List.of(
                            new Turn(Turn.Kind.INSTRUCTION, "do " + i),
                            new Turn(Turn.Kind.SUMMARY, i + "s".repeat(50_000))));
        }

        assertThat(turns).filteredOn(Turn::kind, Turn.Kind.INSTRUCTION).hasSize(20);
        assertThat(turns.getLast().text()).startsWith("19s");
        assertThat(EarlierTurns.describe(turns)).hasSizeLessThan(35_000);
    }

    @Test
    void aContinuationOnAnotherBranchMayOpenAPullRequestOfItsOwn() throws IOException, Rejection {
        Agent first = add(
                Agent.class, "first", "{ spec: { stationRef: fixer, branch: feature }, status: { phase: Succeeded } }");
        new AgentSource.Issue(
                        7,
                        "acme/app",
                        "t",
                        "b",
                        "u",
                        null,
                        new IssueContext(
                                new IssueContext.PullRequest("release", true),
                                IssueContext.Merge.NONE,
                                List.of(),
                                List.of()))
                .writeTo(first);

        ResolvedRun run = Runs.planner()
                .validate(found(
                        add(Agent.class, "second", "spec: { stationRef: fixer, continues: first, branch: other }")));

        assertThat(run.delivery().branches()).isEqualTo(new Branches("other", "release"));
        assertThat(run.delivery().pullRequest())
                .matches(pullRequest -> !pullRequest.foreign() && !pullRequest.mustBeOpen());
    }

    @ParameterizedTest
    @ValueSource(strings = {"Hello world", "SGk"})
    void aFileWhoseContentOnlyLooksLikeBase64IsRefused(String content) throws IOException {
        RunRequest request = found(add(
                Agent.class, "a", "spec: { stationRef: fixer, files: [{ path: a, content: %s }] }".formatted(content)));

        assertThat(Runs.planner().problems(request)).singleElement().asString().contains("not Base64");
    }
}
