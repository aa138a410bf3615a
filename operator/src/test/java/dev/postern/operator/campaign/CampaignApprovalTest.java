package dev.postern.operator.campaign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.operator.agent.MockPod;
import dev.postern.planner.request.CampaignAgents;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CampaignApprovalTest extends CampaignFixture {

    private static final String FIRST = "1".repeat(40);
    private static final String SECOND = "2".repeat(40);

    @BeforeEach
    void holdTheCanary() {
        addRepos("a", "b");
        createCampaign("{ approval: Manual }");
        assertThat(end("a", MockPod.held(FIRST)).getSpec().hold()).isTrue();
    }

    @Test
    void heldWorkOutlastsHistoryUntilItIsPublishedWithoutAnAgentContainer() {
        end("b", UNCHANGED);
        assertThat(awaitReason(Reason.AWAITING_APPROVAL).getMessage()).isEqualTo("1 held, 1 unchanged");
        assertThat(repo("a").held())
                .isEqualTo(new CampaignRepo.HeldChange(repo("a").run().agent(), FIRST, 1, 2, 3));
        letHistoryDeleteAll();
        assertThat(cluster.list(Agent.class)).singleElement().matches(Agent::awaitsApproval);

        approve("a");
        cluster.eventually(() -> assertThat(cluster.list(Job.class))
                .singleElement()
                .satisfies(
                        job -> assertThat(job.getSpec().getTemplate().getSpec().getContainers())
                                .map(Container::getName)
                                .containsExactly("courier")));
        open("a");

        awaitCounts("1 unchanged, 1 open");
        assertThat(campaign().getMetadata().getGeneration()).isOne();
        letHistoryDeleteAll();
        assertThat(cluster.list(Agent.class)).isEmpty();
    }

    @Test
    void anApprovalOfAnotherCommitIsRefusedAndTheChangeStaysHeld() {
        CampaignRepo.HeldChange held = repo("a").held();

        cluster.client()
                .resource(new CampaignAgents(campaign())
                        .approval(repo("a"), new CampaignRepo.HeldChange(held.agent(), SECOND, 0, 0, 0), RECIPE))
                .create();

        cluster.eventually(() -> assertThat(repo("a").hasFailedToPublish()).isTrue());
        assertThat(repo("a").failure().reason()).isEqualTo("OtherCommit");
        letHistoryDeleteAll();
        approve("a");
        open("a");
        assertThat(repo("a").state()).isEqualTo(CampaignRepo.State.OPEN);
    }

    @Test
    void aRetryReplacesTheHeldChangeOnlyWithAnother() {
        String first = repo("a").held().agent();
        retry("a");
        end("a", FAILED);
        retry("a");
        end("a", UNCHANGED);
        assertThat(repo("a").held().commit()).isEqualTo(FIRST);
        assertThat(repo("a").hasUndisputedChange()).isFalse();

        retry("a");
        end("a", MockPod.held(SECOND));

        assertThat(repo("a"))
                .extracting(repo -> repo.held().commit(), CampaignRepo::holds)
                .containsExactly(SECOND, 2);
        assertThat(cluster.get(Agent.class, first).awaitsApproval()).isFalse();
    }

    @Test
    void deletingItsAgentRejectsAHeldChange() {
        end("b", UNCHANGED);

        cluster.delete(Agent.class, repo("a").held().agent());

        awaitCounts("1 unchanged, 1 failed");
        assertThat(repo("a").held()).isNull();
    }

    @Test
    void aRedeliveryThatOnlyHasTheLabelCountsAsTheApproval() {
        cluster.create(
                Agent.class,
                "by-hand",
                "{ metadata: { labels: { %s: node } }, spec: { stationRef: fixer, redeliver: %s } }"
                        .formatted(Labels.CAMPAIGN, repo("a").held().agent()));

        assertThat(open("a").hasOwnerReferenceFor(campaign())).isTrue();

        awaitCounts("1 running, 1 open");
    }
}
