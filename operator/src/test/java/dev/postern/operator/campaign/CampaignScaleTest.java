package dev.postern.operator.campaign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.crds.Reason;
import dev.postern.crds.RepoSelection;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.campaign.AgentCampaignSlice;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.kit.github.GitHubPulls;
import dev.postern.kit.github.GitHubRateLimits;
import dev.postern.kit.github.GitHubRateLimits.Limit;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Thousands of repositories on the GitHub stand-in, with its pages and its rate limits, on the test's clock. */
class CampaignScaleTest extends CampaignFixture {

    /** A tenth of what etcd accepts by default. */
    private static final int MAX_OBJECT_BYTES = 150_000;

    /** What init and the courier ask for one run, which {@code RequestCountTest} of the courier confirms. */
    private static final int READS_PER_RUN = 7;

    /** The default needs more writes than one hour allows. {@code make campaign} runs 1,000. */
    private static final int REPOS = Integer.getInteger("campaign.repos", 450);

    private GitHubRateLimits limits;

    @Override
    protected String operatorConfig() {
        return "{ %s, history: { succeededMinutes: 60, failedMinutes: 60 } }".formatted(RATE_LIMITS);
    }

    @BeforeEach
    void enforceLimits() {
        limits = new GitHubRateLimits(cluster.clock());
        github.intercept(limits);
        // The mock server looks through all its objects for each request, so those that no test reads are not stored.
        cluster.respond("POST .*/(secrets|events)", "{\"metadata\": {}}");
    }

    @Test
    void eachRepositoryRunsOnceAndNoLimitIsHit() {
        addNumberedRepos(0, REPOS);
        createCampaign("{ maxConcurrentRuns: 100 }");
        awaitReason(Reason.CANARY_RUNNING);
        List<String> ran = new ArrayList<>();

        for (int step = 0; ran.size() < REPOS; step++) {
            assertThat(step).isLessThan(2000);
            for (Job job : cluster.list(Job.class)) {
                Agent agent = cluster.get(
                        Agent.class, job.getMetadata().getAnnotations().get(Labels.AGENT));
                ran.add(agent.getSpec().repo());
                deliver(agent);
            }
            cluster.awaitIdle();
            cluster.advance(Duration.ofSeconds(31));
            if (step % 20 == 0) {
                cluster.deleteExpiredAgents();
            }
            if (step == 60) {
                restartOperator();
            }
        }
        github.pulls().all().forEach(pull -> github.pulls().markMerged(pull.number(), "c"));
        afterSomeTime(Duration.ofMinutes(1), () -> assertThat(counts()).isEqualTo(REPOS + " merged"));

        assertThat(ran).doesNotHaveDuplicates();
        assertThat(github.pulls().all()).map(GitHubPulls.Pull::repo).containsExactlyInAnyOrderElementsOf(ran);
        assertThat(limits.hits()).isEmpty();
        assertThat(limits.peak(Limit.WRITES_PER_MINUTE)).isEqualTo(70);
        assertThat(limits.peak(Limit.WRITES_PER_HOUR)).isEqualTo(400);
    }

    /** Plays a run's pod: it sends the pod's requests through the limits, and writes the status that the operator would. */
    private void deliver(Agent agent) {
        String repo = agent.getSpec().repo();
        IntStream.range(0, READS_PER_RUN).forEach(_ -> limits.count("GET"));
        limits.count("POST");
        agent.setStatus(agent.getStatus()
                .with()
                .phase(AgentStatus.Phase.SUCCEEDED)
                .completedAt(cluster.clock().instant().toString())
                .prUrl(github.pulls()
                        .add(repo, repo, agent.getSpec().branch(), "main")
                        .url())
                .build());
        cluster.client().resource(agent).updateStatus();
    }

    @Test
    void atFiveThousandNoObjectIsLargeAndOneMoreIsRefused() {
        String longName = "x".repeat(90);
        IntStream.range(0, RepoSelection.MAX_REPOS).forEach(number -> addRepos(longName + number));
        createCampaign("{ suspend: true }");
        awaitCounts("5000 pending");

        assertThat(Json.write(campaign().getStatus())).hasSizeLessThan(1000);
        assertThat(cluster.list(AgentCampaignSlice.class))
                .hasSize(100)
                .allSatisfy(slice -> assertThat(Json.write(slice.getSpec().repos().stream()
                                        .map(CampaignScaleTest::atItsLargest)
                                        .toList())
                                .getBytes(UTF_8))
                        .hasSizeLessThan(MAX_OBJECT_BYTES));

        addRepos("one-more");
        edit("{ suspend: false }");
        assertThat(awaitReason(Reason.LIMIT_EXCEEDED).getMessage())
                .contains("5,001 repositories", "past the limit of 5,000");
        assertThat(cluster.list(Agent.class)).isEmpty();
    }

    private static CampaignRepo atItsLargest(CampaignRepo repo) {
        CampaignRepo.Run run = new CampaignRepo.Run("a".repeat(120), true, 99);
        return repo.with()
                .run(run)
                .requested(run)
                .canary(true)
                .dropped(true)
                .costUsd(1234.123456789)
                .failure(RunResults.failure(Reason.CONTAINER_CANNOT_START, "語".repeat(5000)))
                .held(new CampaignRepo.HeldChange(run.agent(), "c".repeat(40), 99_999, 99_999, 99_999))
                .pullRequest(new CampaignRepo.PullRequest(999_999, "u".repeat(508), CampaignRepo.State.MERGED))
                .build();
    }
}
