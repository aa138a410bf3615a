package dev.postern.operator.spawner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.Agent;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.kit.github.GitHubRateLimits;
import dev.postern.kit.github.GitHubRateLimits.Limit;
import dev.postern.operator.GitHubFixture;
import dev.postern.operator.agent.MockPod;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A spawner with {@code repos}. */
class SelectedIssuesTest extends GitHubFixture {

    private static final String READY = "agent-ready";
    private static final Duration POLL = Duration.ofMinutes(1);

    private void createSpawner(String name, String fields) {
        cluster.create(
                AgentSpawner.class,
                name,
                "spec: "
                        + Yaml.patched(
                                Yaml.parse("{ stationRef: fixer, repos: { owner: acme } }"), Yaml.parse(fields)));
    }

    private SpawnerStatus status() {
        return cluster.get(AgentSpawner.class, "worker").getStatus();
    }

    private GitHubIssues.Issue label(String repo) {
        return github.issues().open("text").in("acme/" + repo).label(GitHubIssues.WRITER, READY);
    }

    private void awaitRunning(String... repos) {
        afterSomeTime(
                POLL,
                () -> assertThat(running())
                        .map(agent -> agent.getSpec().repo().replace("acme/", ""))
                        .containsExactlyInAnyOrder(repos));
    }

    /** Returns the repository of the only run, which it ends. */
    private String endOnlyRun() {
        afterSomeTime(POLL, () -> assertThat(running()).hasSize(1));
        Agent agent = running().getFirst();
        String repo = agent.getSpec().repo();
        MockPod.runToEnd(
                cluster,
                agent.getMetadata().getName(),
                Event.Delivery.opened(
                        github.pulls()
                                .add(repo, repo, agent.getSpec().branch(), "main")
                                .url(),
                        new ChangeSummary("b", "c", 1, 1, 1)));
        return repo.replace("acme/", "");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachIssueRunsInItsOwnRepositoryAndNewRepositoriesJoin(boolean withApp) {
        addRepos("a");
        if (withApp) {
            useApp();
        }
        createSpawner("worker", "issues: { maxConcurrentRuns: 5 }");
        GitHubIssues.Issue first = label("a");
        awaitRunning("a");

        addRepos("b");
        label("b");
        awaitRunning("a", "b");

        assertThat(first.labels()).containsExactly("agent-working");
        assertThat(github.issues().labelsIn("acme/b")).contains(READY);
        assertThat(running())
                .allSatisfy(agent -> assertThat(agent.getSpec().parameters())
                        .containsEntry("repo", agent.getSpec().repo()));
        cluster.eventually(() -> assertThat(running()).allMatch(Agent::hasStarted));
        assertThat(github.apps().grants())
                .filteredOn(grant -> grant.permissions().containsValue("write"))
                .allMatch(grant -> grant.repositories().size() == 1);
    }

    @Test
    void aBusyRepositoryTakesTurnsWithTheOthers() {
        addRepos("a-busy", "b", "c");
        Stream.of("a-busy", "a-busy", "a-busy", "b", "b", "c").forEach(this::label);
        createSpawner("worker", "issues: {}");

        assertThat(Stream.generate(this::endOnlyRun).limit(6).toList())
                .containsExactly("a-busy", "b", "c", "a-busy", "b", "a-busy");
        afterSomeTime(POLL, () -> assertThat(status().repos()).isEmpty());
    }

    @Test
    void aRepositoryThatFailsGivesUpItsPlaceAndIsNamedUntilItWorksAgain() {
        addRepos("a", "b");
        GitHubIssues.Issue issue = label("a");
        label("b");
        createSpawner("worker", "issues: {}");
        awaitRunning("a");
        github.intercept((request, next) -> request.uri().getPath().contains("/acme/a/")
                ? Server.Response.json(500, Map.of("message", "broken"))
                : next.handle(request));

        endOnlyRun();

        awaitRunning("b");
        afterSomeTime(
                POLL,
                () -> assertThat(status().conditions().getFirst().getMessage()).contains("acme/a: ", "broken"));
        assertThat(status().conditions().getFirst().getReason()).isEqualTo("Active");

        github.intercept((request, next) -> next.handle(request));
        afterSomeTime(POLL, () -> assertThat(status().selection().problems()).isEmpty());
        assertThat(issue.labels()).isEmpty();
    }

    @Test
    void repositoriesThatRecoverTogetherStayWithinTheLimit() {
        addRepos("a", "b", "c");
        Stream.of("a", "b", "c").forEach(this::label);
        github.intercept((request, next) -> request.uri().getPath().matches(".*/issues/\\d+/labels")
                ? Server.Response.json(500, Map.of())
                : next.handle(request));
        createSpawner("worker", "issues: {}");
        afterSomeTime(POLL, () -> assertThat(status().claims()).hasSize(3));

        github.intercept((request, next) -> next.handle(request));
        afterSomeTime(POLL, () -> assertThat(status().claims()).allMatch(claim -> claim.step() == Claim.Step.WORKING));

        assertThat(running()).hasSize(1);
        assertThat(Stream.generate(this::endOnlyRun).limit(3)).containsExactlyInAnyOrder("a", "b", "c");
    }

    @Test
    void aNamedRepositoryKeepsItsClaimsWhileTheCredentialIsRefused() {
        addRepos("a");
        label("a");
        createSpawner("worker", "{ repos: { owner: null, names: [acme/a] }, issues: { commands: true } }");
        endOnlyRun();
        afterSomeTime(POLL, () -> assertThat(status().claims()).map(Claim::step).containsExactly(Claim.Step.WATCHING));
        int before = github.requests().size();

        github.intercept((_, _) -> Server.Response.json(403, Map.of("message", "SAML")));
        afterSomeTime(POLL, () -> assertThat(github.requests()).hasSizeGreaterThan(before + 5));

        assertThat(status().claims()).hasSize(1);
        assertThat(status().conditions().getFirst().getMessage()).contains("SAML");
    }

    @Test
    void aScheduledTimeThatAQuotaInterruptsGoesOnWhereItStopped() {
        addRepos("a", "b");
        createSpawner("worker", "schedule: '0 * * * *'");
        cluster.eventually(() -> assertThat(status().selection()).isNotNull());
        cluster.rejectAfter(1, "POST .*/agents", 403, "exceeded quota");
        cluster.advance(Duration.ofHours(1));
        cluster.eventually(() -> assertThat(status().scheduleProgress()).isNotNull());

        cluster.delete(Agent.class, running().getFirst().getMetadata().getName());
        cluster.respondNormally();

        awaitRunning("b");
        cluster.eventually(() -> assertThat(status().scheduleProgress()).isNull());
    }

    @Test
    void aRepositoryThatHangsHoldsUpNoOther() {
        addRepos("a", "b");
        Stream.of("a", "b").forEach(this::label);
        CompletableFuture<Boolean> answer = new CompletableFuture<>();
        github.intercept((request, next) -> {
            if (request.uri().getPath().contains("/acme/a/")) {
                answer.join();
            }
            return next.handle(request);
        });
        try {
            createSpawner("worker", "issues: {}");
            awaitRunning("b");
        } finally {
            answer.complete(true);
        }

        assertThat(List.of(endOnlyRun(), endOnlyRun())).containsExactly("b", "a");
    }

    @Test
    void anArchivedRepositoryDropsOutWithItsClaims() {
        addRepos("a", "b");
        label("a");
        createSpawner("worker", "issues: { commands: true }");
        endOnlyRun();
        afterSomeTime(POLL, () -> assertThat(status().claims()).map(Claim::step).containsExactly(Claim.Step.WATCHING));

        github.repositories().set("acme/a", "archived", true);
        afterSomeTime(POLL, () -> assertThat(status().repos()).isEmpty());
        label("a");
        label("b");

        awaitRunning("b");
        assertThat(status().selection().count()).isOne();
        assertThat(cluster.list(ConfigMap.class)).hasSize(1);
    }

    @Test
    void aCommandRunsOnceThroughRestartsAndBesideAnotherSpawner() {
        addRepos("a", "b");
        createSpawner("worker", "issues: { commands: true }");
        cluster.advance(Duration.ofSeconds(1));
        createSpawner("younger", "issues: { commands: true, label: other }");
        cluster.eventually(() -> assertThat(cluster.list(AgentSpawner.class))
                .allMatch(spawner -> spawner.getStatus().selection() != null));
        cluster.stopOperator();
        GitHubIssues.Issue issue = github.issues().open("text").in("acme/b");
        issue.comment(GitHubIssues.WRITER, "/postern Fix it.");
        cluster.startOperator();

        assertThat(endOnlyRun()).isEqualTo("b");
        issue.close();
        afterSomeTime(
                POLL,
                () -> assertThat(cluster.list(AgentSpawner.class))
                        .allMatch(spawner -> spawner.getStatus().repos().isEmpty()));
        restartOperator();
        label("a");

        awaitRunning("a");
        assertThat(cluster.requests("POST .*/agents")).hasSize(2);
    }

    @Test
    void theKeyOfAStatusCommentIsOfNoUseInAnotherRepository() {
        addRepos("a", "b");
        createSpawner("worker", "issues: { commands: true, maxConcurrentRuns: 2 }");
        cluster.eventually(() -> assertThat(status().selection()).isNotNull());

        // The stand-in shows this issue and its comments in both repositories, as if someone had copied each comment.
        GitHubIssues.Issue issue = github.issues().open("text");
        issue.comment(GitHubIssues.WRITER, "/postern Fix it.");
        awaitRunning("a", "b");

        afterSomeTime(
                POLL,
                () -> assertThat(issue.comments())
                        .filteredOn(text -> text.startsWith("### Postern"))
                        .hasSize(2));
    }

    @Test
    void aDeletedSpawnerTellsTheIssuesOfEachRepository() {
        addRepos("a", "b");
        List<GitHubIssues.Issue> issues = List.of(label("a"), label("b"));
        createSpawner("worker", "issues: { maxConcurrentRuns: 2 }");
        awaitRunning("a", "b");

        cluster.delete(AgentSpawner.class, "worker");

        cluster.eventually(() -> assertThat(issues)
                .allSatisfy(issue -> assertThat(issue.labels()).containsExactly("agent-blocked")));
    }

    @Test
    void runsInProgressAreCompletedWhenReposIsRemovedOrAdded() {
        addRepos("a", "template");
        GitHubIssues.Issue selected = label("a");
        createSpawner("worker", "issues: {}");
        awaitRunning("a");

        cluster.patch(AgentSpawner.class, "worker", "spec: { repos: null }");
        endOnlyRun();
        GitHubIssues.Issue own = label("template");
        afterSomeTime(
                POLL,
                () -> assertThat(running())
                        .singleElement()
                        .matches(agent -> agent.getSpec().repo() == null));
        assertThat(selected.labels()).isEmpty();

        cluster.patch(AgentSpawner.class, "worker", "spec: { repos: { owner: acme } }");
        MockPod.runToEnd(cluster, running().getFirst().getMetadata().getName(), Event.Delivery.noNewCommits());
        label("a");
        awaitRunning("a");
        assertThat(own.labels()).containsExactly("agent-blocked");
    }

    @Test
    void aScheduleStartsOneRunInEachRepositoryAndForbidSkipsOnlyThoseThatAreBusy() {
        addRepos("a", "b");
        createSpawner("worker", "{ schedule: '0 * * * *', concurrencyPolicy: Forbid }");
        cluster.eventually(() -> assertThat(status().selection()).isNotNull());

        cluster.advance(Duration.ofHours(1));
        cluster.eventually(() -> assertThat(status().lastScheduleTime()).isNotNull());
        assertThat(running()).map(agent -> agent.getSpec().repo()).containsExactlyInAnyOrder("acme/a", "acme/b");
        MockPod.runToEnd(cluster, status().lastAgent(), Event.Delivery.noNewCommits());
        MockPod.create(cluster, running().getFirst().getMetadata().getName(), "busy")
                .setContainers("node", MockPod.RUNNING, MockPod.RUNNING);
        restartOperator();
        cluster.advance(Duration.ofHours(1));

        cluster.eventually(() -> assertThat(status().lastScheduleTime()).startsWith("2026-01-01T02"));
        assertThat(cluster.list(Agent.class))
                .map(agent -> agent.getSpec().repo())
                .containsExactlyInAnyOrder("acme/a", "acme/b", "acme/b");
    }

    /** The labels exist, since creating them is not idling. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fiveHundredIdleRepositoriesUseLessThanATenthOfTheQuota(boolean commands) {
        addNumberedRepos(0, 500);
        github.issues().createLabel(READY);
        GitHubRateLimits limits = new GitHubRateLimits(cluster.clock());
        github.intercept(limits);
        createSpawner("worker", "issues: { commands: %s }".formatted(commands));
        Instant end = cluster.clock().instant().plus(Duration.ofMinutes(61));

        while (cluster.clock().instant().isBefore(end)) {
            cluster.advanceToTimerWithin(POLL);
        }

        assertThat(limits.peak(Limit.GRAPHQL_POINTS)).isGreaterThan(200);
        assertThat(limits.peak(Limit.REQUESTS) + limits.peak(Limit.GRAPHQL_POINTS))
                .isLessThan(500);
    }
}
