package dev.postern.operator.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.AgentCampaignSlice;
import dev.postern.operator.agent.MockPod;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever fails or is deleted, no repository runs twice or is left out. */
class CampaignRecoveryTest extends CampaignFixture {

    @BeforeEach
    void addRepos() {
        addRepos("a", "b");
    }

    @Test
    void neitherHistoryNorARestartNorAnEditRepeatsARun() {
        createCampaign("{}");
        end("a", UNCHANGED);
        end("b", FAILED);
        letHistoryDeleteAll();
        assertThat(cluster.list(Agent.class)).isEmpty();

        restartOperator();
        edit("{ maxConcurrentRuns: 9 }");

        assertThat(awaitReason(Reason.COMPLETED).getMessage()).isEqualTo("1 unchanged, 1 failed");
        assertThat(cluster.list(Agent.class)).isEmpty();
    }

    /** The operator is stopped while each kind of write fails, which leaves what a crash at that write would. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "POST .*/agents",
                "(POST|PUT) .*/agentcampaignslices.*",
                "PATCH .*/agents/.*",
                "PATCH .*/agentcampaigns/.*"
            })
    void aCrashAtAnyWriteRepeatsNoRun(String request) {
        createCampaign("{}");
        awaitRunning("a");
        cluster.resetCounts();
        cluster.reject(request, 500, "down");
        MockPod.runToEnd(cluster, repo("a").run().agent(), UNCHANGED);
        cluster.eventually(() -> assertThat(cluster.requests(request)).isNotEmpty());
        letHistoryDeleteAll();
        cluster.stopOperator();
        cluster.respondNormally();
        cluster.startOperator();

        end("b", UNCHANGED);

        awaitCounts("2 unchanged");
        assertThat(cluster.requests("POST .*/jobs")).hasSize(1);
        assertThat(cluster.list(Agent.class)).allMatch(Agent::hasEnded);
    }

    @Test
    void aDeletedAgentFailsItsRepositoryAndIsNotCreatedAgain() {
        createCampaign("{ canary: 0 }");
        awaitRunning("a", "b");

        cluster.delete(Agent.class, repo("a").run().agent());

        awaitCounts("1 running, 1 failed");
        assertThat(repo("a").failure().reason()).isEqualTo("AgentDeleted");
        awaitRunning("b");
    }

    @Test
    void aCampaignWhoseSliceWasDeletedStartsNothing() {
        createCampaign("{}");
        Stream.of("a", "b").forEach(name -> end(name, UNCHANGED));
        letHistoryDeleteAll();
        cluster.client().resources(AgentCampaignSlice.class).delete();

        restartOperator();

        assertThat(awaitReason(Reason.PROGRESS_LOST).getType()).isEqualTo("Stalled");
        assertThat(cluster.list(Agent.class)).isEmpty();
    }

    @Test
    void aRestoredCampaignTakesOverSlicesThatHaveNoOwner() {
        createCampaign("{}");
        Stream.of("a", "b").forEach(name -> end(name, UNCHANGED));
        letHistoryDeleteAll();
        cluster.delete(AgentCampaign.class, CAMPAIGN);
        assertThat(cluster.meters().find("postern.campaign.repositories").gauges())
                .isEmpty();
        cluster.patch(
                AgentCampaignSlice.class,
                cluster.list(AgentCampaignSlice.class).getFirst().getMetadata().getName(),
                "metadata: { ownerReferences: null }");

        createCampaign("{}");

        assertThat(awaitReason(Reason.COMPLETED).getMessage()).isEqualTo("2 unchanged");
        assertThat(cluster.list(Agent.class)).isEmpty();
        assertThat(cluster.list(AgentCampaignSlice.class)).allMatch(slice -> slice.hasOwnerReferenceFor(campaign()));
    }
}
