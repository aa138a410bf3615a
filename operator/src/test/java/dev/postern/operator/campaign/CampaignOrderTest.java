package dev.postern.operator.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.operator.agent.MockPod;
import dev.postern.protocol.event.CheckResult;
import io.fabric8.kubernetes.api.model.Condition;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which runs a campaign starts, and when it stops. */
class CampaignOrderTest extends CampaignFixture {

    @BeforeEach
    void addRepos() {
        addRepos("a", "b", "c", "d", "e", "f");
    }

    @Test
    void theCanariesGoFirstAndThenNoMoreThanTheLimitRunAtOnce() {
        createCampaign(
                "{ canary: 2, maxConcurrentRuns: 3, parameters: { version: '24' }, repos: { names: [acme/f] } }");

        awaitRunning("f", "a");
        assertThat(awaitReason(Reason.CANARY_RUNNING).getMessage()).isEqualTo("4 pending, 2 running");
        assertThat(end("a", UNCHANGED).getSpec())
                .extracting(AgentSpec::parameters, AgentSpec::branch)
                .containsExactly(Map.of("version", "24"), "agents/campaign-node");
        awaitRunning("f");
        open("f");
        awaitRunning("b", "c", "d");
        assertThat(awaitReason(Reason.IN_PROGRESS).getType()).isEqualTo("Reconciling");
        Stream.of("b", "c", "d", "e").forEach(this::open);

        assertThat(awaitReason(Reason.AWAITING_MERGE).getType()).isEqualTo("Ready");
        assertThat(counts()).isEqualTo("1 unchanged, 5 open");
        assertThat(cluster.list(Agent.class))
                .hasSize(6)
                .allMatch(agent -> agent.hasOwnerReferenceFor(campaign())
                        && CAMPAIGN.equals(agent.getMetadata().getLabels().get(Labels.CAMPAIGN)));
        assertThat(cluster.meters()
                        .get("postern.campaign.repositories")
                        .tag("state", "open")
                        .gauge()
                        .value())
                .isEqualTo(5);
    }

    @Test
    void aFailedCanaryStopsTheOthersUntilItsRetrySucceeds() {
        createCampaign("{ maxConcurrentRuns: 2 }");
        end("a", FAILED);

        Condition stopped = awaitReason(Reason.CANARY_FAILED);
        assertThat(stopped.getType()).isEqualTo("Stalled");
        assertThat(stopped.getMessage()).contains("acme/a", "the check test failed");
        assertThat(cluster.meters().get("postern.campaign.stalled").gauge().value())
                .isOne();
        awaitRunning();

        retry("a");
        awaitRunning("a");
        open("a");
        awaitRunning("b", "c");
    }

    @Test
    void theNextRepositoryTakesThePlaceOfAnExcludedCanary() {
        createCampaign("{}");
        end("a", FAILED);

        edit("{ repos: { exclude: [acme/a] } }");

        awaitRunning("b");
        awaitCounts("4 pending, 1 running");
    }

    @Test
    void maxFailuresStopsNewRunsAndCountsDraftsWhoseChecksFailed() {
        createCampaign("{ canary: 0, maxConcurrentRuns: 1, maxFailures: 2 }");
        end("a", FAILED);
        cluster.eventually(() -> assertThat(repo("b").run()).isNotNull());
        end("b", opened("b").withRounds(1, List.of(new CheckResult("test", false, 1))));

        assertThat(awaitReason(Reason.TOO_MANY_FAILURES).getMessage()).contains("maxFailures is 2", "acme/a, acme/b");
        assertThat(counts()).isEqualTo("4 pending, 1 failed, 1 open");

        edit("{ maxFailures: 3 }");
        awaitRunning("c");
    }

    @Test
    void aSuspendedCampaignStartsNothingButFollowsItsRuns() {
        createCampaign("{}");
        awaitRunning("a");
        edit("{ suspend: true }");
        open("a");
        retry("a");

        assertThat(awaitReason(Reason.SUSPENDED).getMessage()).isEqualTo("6 pending");
        awaitRunning();
    }

    @Test
    void aChangedParameterReachesOnlyTheRunsThatStartLaterAndARetryAddsToThePullRequest() {
        createCampaign(
                "{ maxConcurrentRuns: 1, parameters: { version: '22' }, repos: { owner: null, names: [acme/a, acme/b] } }");
        awaitRunning("a");

        edit("{ parameters: { version: '24' } }");
        assertThat(open("a").getSpec().parameters()).containsEntry("version", "22");
        assertThat(open("b").getSpec().parameters()).containsEntry("version", "24");
        awaitReason(Reason.AWAITING_MERGE);
        assertThat(cluster.list(Agent.class)).hasSize(2);

        String again = retry("a").getMetadata().getName();
        assertThat(open("a").getSpec().parameters()).containsEntry("version", "24");
        assertThat(cluster.list(Secret.class))
                .filteredOn(
                        secret -> again.equals(secret.getMetadata().getLabels().get(Labels.AGENT)))
                .singleElement()
                .satisfies(plan -> assertThat(plan.getStringData().toString())
                        .contains("\"mustBeOpen\":true", "\"generatedBranch\":true"));
        awaitCounts("2 open");
    }

    @Test
    void retryingEverythingStartsWithACanaryAgain() {
        createCampaign("{ repos: { owner: null, names: [acme/a, acme/b, acme/c] } }");
        Stream.of("a", "b", "c").forEach(this::open);
        Stream.of("a", "b", "c").forEach(name -> retryInWave(name, 1));

        awaitRunning("a");
        end("a", FAILED);

        awaitReason(Reason.CANARY_FAILED);
        assertThat(counts()).isEqualTo("2 pending, 1 failed");
    }

    @Test
    void aWaitingRetryFollowsTheSpecThatHoldsAtItsTurn() {
        createCampaign("{ repos: { owner: null, names: [acme/a] } }");
        open("a");
        edit("{ suspend: true }");
        String outdated = retryInWave("a", 1).getMetadata().getName();
        awaitCounts("1 pending");

        edit("{ suspend: false, approval: Manual }");

        assertThat(end("a", MockPod.held("1".repeat(40))).getSpec().hold()).isTrue();
        awaitCounts("1 held");
        assertThat(repo("a").wave()).isOne();
        assertThat(cluster.list(Agent.class))
                .map(agent -> agent.getMetadata().getName())
                .hasSize(2)
                .doesNotContain(outdated);
    }

    @Test
    void aRetryThatIsDeletedBeforeItsTurnChangesNothing() {
        createCampaign("{ repos: { owner: null, names: [acme/a] } }");
        open("a");
        edit("{ suspend: true }");
        Agent request = retry("a");
        awaitCounts("1 pending");

        cluster.delete(Agent.class, request.getMetadata().getName());

        awaitCounts("1 open");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    { stationRef: absent }                    | STATION_NOT_FOUND | the Station absent was not found
    { branch: 'a..b' }                        | INVALID_BRANCH    | a..b
    { repos: { owner: nobody } }              | FORGE_REFUSED     | the owner nobody was not found
    { repos: { owner: 'acme/../x' } }         | INVALID_REPO      | must be the name of one organization or user
    { repos: { topics: [cobol] } }            | NOTHING_SELECTED  | selects no repository
    { repos: { exclude: [legacy-*] } }        | INVALID_REPO      | must be a glob for owner/name
    { repos: { names: ['https://x/a/b'] } }   | INVALID_REPO      | must be owner/name
    { canary: many }                          | INVALID_FIELD     | spec.canary
    { parameters: { git_credential: x } }     | NO_CREDENTIAL     | cannot list repositories
    """)
    void aMistakeIsNamedAndStartsNoRun(String fields, Reason reason, String message) {
        createCampaign(fields);

        assertThat(awaitReason(reason).getMessage()).contains(message);
        assertThat(cluster.list(Agent.class)).isEmpty();
    }

    @Test
    void aRecipeThatBreaksMidwayFailsNoRepositoryAndTheCampaignGoesOnOnceItIsMended() {
        createCampaign("{ maxConcurrentRuns: 1 }");
        awaitRunning("a");
        cluster.patch(
                AgentDefinition.class, RECIPE, "spec: { delivery: { pullRequest: { titleTemplate: '{missing}' } } }");
        open("a");

        awaitReason(Reason.MISSING_PARAMETER);
        awaitRunning();

        cluster.patch(AgentDefinition.class, RECIPE, "spec: { delivery: { pullRequest: { titleTemplate: Fine } } }");
        awaitRunning("b");
    }
}
