package dev.postern.operator.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.client.CampaignSlices;
import dev.postern.crds.Reason;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which repositories a campaign has, as they and their pull requests change. */
class CampaignSelectionTest extends CampaignFixture {

    private static final Duration MINUTE = Duration.ofMinutes(1);

    @ParameterizedTest
    @ValueSource(strings = {"organization", "user", "app"})
    void anOwnerSelectsTheWritableRepositoriesThatHaveAllTopicsAndAreNotExcluded(String kind) {
        Stream.of("acme/web", "acme/Legacy-1", "acme/archived", "other/web")
                .forEach(name -> github.repositories().add(name, "node", "prod"));
        github.repositories().add("acme/one-topic", "node");
        github.repositories().set("acme/archived", "archived", true);
        switch (kind) {
            case "user" -> github.owners().markAsUser("acme");
            case "app" -> useApp();
            default -> {}
        }

        createCampaign("{ canary: 0, repos: { topics: [Node, prod], exclude: ['acme/legacy-*'], names: [ACME/Web] } }");

        awaitRunning("web");
        awaitCounts("1 running");
        assertThat(github.apps().grants())
                .allMatch(grant -> grant.revoked() && grant.permissions().equals(Map.of("pull_requests", "read")));
    }

    @Test
    void aNamedRepositoryThatCanHaveNoRunFailsWithItsCauseAndStopsNothing() {
        addRepos("archived", "fine");
        github.repositories().add("other/app");
        github.repositories().set("acme/archived", "archived", true);

        createCampaign(
                "{ maxFailures: 1, repos: { owner: null, names: [acme/typo, acme/archived, other/app, acme/fine] } }");

        awaitRunning("fine");
        assertThat(CampaignSlices.reposOf(cluster.client(), campaign()))
                .filteredOn(repo -> repo.state() == CampaignRepo.State.FAILED)
                .map(repo -> repo.failure().reason())
                .containsExactly("RepoNotFound", "RepoReadOnly", "RepoNotAllowed");
        assertThat(github.requests())
                .noneMatch(request -> request.uri().getPath().contains("other"));

        open("fine");
        addRepos("typo");
        afterSomeTime(MINUTE, () -> assertThat(counts()).isEqualTo("1 running, 2 failed, 1 open"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{ owner: acme }", "{ owner: null, names: [acme/empty, acme/tiny] }"})
    void anEmptyRepositoryIsNoCanary(String repos) {
        addRepos("empty", "tiny");
        github.repositories().setSizeToZero("acme/empty", true);
        github.repositories().setSizeToZero("acme/tiny", false);

        createCampaign("{ repos: %s }".formatted(repos));

        awaitRunning("tiny");
        assertThat(repo("empty").failure().reason()).isEqualTo("RepoEmpty");
    }

    @Test
    void aWiderSelectionAddsOnlyTheNewRepositoriesEvenAfterANarrowerOne() {
        addRepos("a", "b", "c", "d");
        createCampaign("{ canary: 0, repos: { exclude: [acme/c, acme/d] } }");
        end("a", UNCHANGED);
        end("b", FAILED);
        letHistoryDeleteAll();

        edit("{ repos: { exclude: [acme/a, acme/b, acme/d] } }");
        awaitCounts("1 running, 1 unchanged");
        edit("{ repos: { exclude: null } }");

        awaitRunning("c", "d");
        awaitCounts("2 running, 1 unchanged, 1 failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"{ owner: acme }", "{ owner: null, names: [acme/a, acme/b] }"})
    void aRenamedRepositoryGetsNoSecondRunAndItsPullRequestIsStillFollowed(String repos) {
        addRepos("a", "b");
        createCampaign("{ repos: %s }".formatted(repos));
        open("a");
        awaitRunning("b");

        github.repositories().rename("acme/a", "acme/new-a");
        github.repositories().rename("acme/b", "acme/new-b");
        afterSomeTime(
                MINUTE,
                () -> assertThat(CampaignSlices.reposOf(cluster.client(), campaign()))
                        .map(CampaignRepo::name)
                        .containsExactly("acme/new-a", "acme/new-b"));
        open("new-b");
        github.pulls().markMerged(1, "c");

        afterSomeTime(MINUTE, () -> assertThat(counts()).isEqualTo("1 open, 1 merged"));
        assertThat(cluster.requests("POST .*/agents")).hasSize(2);
    }

    @Test
    void pullRequestsAreFollowedUntilAllAreMergedOrClosed() {
        addRepos("a", "b");
        createCampaign("{}");
        Stream.of("a", "b").forEach(this::open);

        github.pulls().markMerged(1, "c");
        github.pulls().close(2);
        restartOperator();

        afterSomeTime(MINUTE, () -> assertThat(counts()).isEqualTo("1 merged, 1 closed"));
        assertThat(awaitReason(Reason.COMPLETED).getType()).isEqualTo("Ready");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "null",
                "{ databaseId: 0, pullRequest: { state: MERGED } }",
                "{ databaseId: %s, isArchived: true, pullRequest: { state: OPEN } }"
            })
    void aPullRequestCountsAsClosedWhileItsRepositoryIsDeletedReplacedOrArchived(String answer) {
        addRepos("a");
        createCampaign("{}");
        open("a");

        github.repositories().set("acme/a", "archived", true);
        answerGraphQlWith(answer.formatted(repo("a").id()));
        afterSomeTime(MINUTE, () -> assertThat(counts()).isEqualTo("1 closed"));
        awaitReason(Reason.COMPLETED);

        github.repositories().set("acme/a", "archived", false);
        github.intercept((request, next) -> next.handle(request));
        afterSomeTime(MINUTE, () -> assertThat(counts()).isEqualTo("1 open"));
    }

    @Test
    void aPullRequestThatTheForgeDoesNotShowStaysOpenWhileItsRepositoryIsSelected() {
        addRepos("a", "b");
        createCampaign("{}");
        Stream.of("a", "b").forEach(this::open);

        answerGraphQlWith("{ databaseId: %s, pullRequest: { state: MERGED } }"
                .formatted(repo("b").id()));

        afterSomeTime(MINUTE, () -> assertThat(counts()).isEqualTo("1 open, 1 merged"));
    }

    private void answerGraphQlWith(String repository) {
        github.intercept((request, next) -> request.uri().getPath().endsWith("/graphql")
                ? Server.Response.json(200, Yaml.parse("{ data: { r0: %1$s, r1: %1$s } }".formatted(repository)))
                : next.handle(request));
    }

    @Test
    void pullRequestsAreFollowedAfterARestartEvenIfTheSelectionIsWrong() {
        addRepos("a");
        createCampaign("{}");
        open("a");
        edit("{ repos: { owner: nobody } }");
        awaitReason(Reason.FORGE_REFUSED);

        restartOperator();
        github.pulls().markMerged(1, "c");

        afterSomeTime(MINUTE, () -> assertThat(counts()).isEqualTo("1 merged"));
    }

    @Test
    void nothingStartsWhileTheForgeAsksForAPause() {
        addRepos("a");
        github.intercept((_, _) -> new Server.Response(429, Map.of("Retry-After", "600"), "{}"));
        createCampaign("{}");
        awaitReason(Reason.RATE_LIMITED);
        github.intercept((request, next) -> next.handle(request));

        cluster.advance(Duration.ofSeconds(599));
        assertThat(github.requests()).hasSize(1);
        cluster.advance(Duration.ofSeconds(1));
        awaitRunning("a");
    }
}
