package dev.postern.operator.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.client.CampaignSlices;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignStatus;
import dev.postern.kit.Yaml;
import dev.postern.operator.GitHubFixture;
import dev.postern.operator.agent.MockPod;
import dev.postern.planner.request.CampaignAgents;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

abstract class CampaignFixture extends GitHubFixture {

    static final String CAMPAIGN = "node";
    static final Event.Delivery FAILED = Event.Delivery.failed(Event.Delivery.Cause.CHECKS, "the check test failed");
    static final Event.Delivery UNCHANGED = Event.Delivery.noNewCommits();

    @Override
    protected String operatorConfig() {
        return "history: { succeededMinutes: 1, failedMinutes: 1 }";
    }

    void createCampaign(String fields) {
        cluster.create(
                AgentCampaign.class,
                CAMPAIGN,
                "spec: "
                        + Yaml.patched(
                                Yaml.parse("{ stationRef: fixer, repos: { owner: acme } }"), Yaml.parse(fields)));
    }

    void edit(String fields) {
        cluster.patch(AgentCampaign.class, CAMPAIGN, "spec: " + fields);
    }

    AgentCampaign campaign() {
        return cluster.get(AgentCampaign.class, CAMPAIGN);
    }

    CampaignRepo repo(String name) {
        return await().pollDelay(Duration.ZERO)
                .atMost(Duration.ofMinutes(1))
                .until(
                        () -> CampaignSlices.reposOf(cluster.client(), campaign()).stream()
                                .filter(repo -> repo.name().equals("acme/" + name))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    String counts() {
        return Optional.ofNullable(campaign().getStatus().counts())
                .map(CampaignStatus.Counts::describe)
                .orElse("");
    }

    void awaitCounts(String expected) {
        cluster.eventually(() -> assertThat(counts()).isEqualTo(expected));
    }

    /** Waits for the reason, and returns the one condition that is true. */
    Condition awaitReason(Reason reason) {
        cluster.eventually(() -> assertThat(campaign().getStatus().conditions())
                .isNotEmpty()
                .allSatisfy(condition -> {
                    assertThat(condition.getReason()).as(condition.getMessage()).isEqualTo(reason.value());
                    assertThat(condition.getObservedGeneration())
                            .isEqualTo(campaign().getMetadata().getGeneration());
                }));
        return assertThat(campaign().getStatus().conditions())
                .filteredOn(Condition::getStatus, "True")
                .singleElement()
                .actual();
    }

    void awaitRunning(String... names) {
        cluster.eventually(() -> assertThat(running())
                .map(agent -> agent.getSpec().repo())
                .containsExactlyInAnyOrder(
                        Stream.of(names).map(name -> "acme/" + name).toArray(String[]::new)));
    }

    /** Ends the repository's run, and waits until the campaign has stored that. */
    Agent end(String name, Event.Delivery delivery) {
        cluster.eventually(() -> assertThat(repo(name).state()).isEqualTo(CampaignRepo.State.RUNNING));
        String agent = repo(name).run().agent();
        MockPod.runToEnd(cluster, agent, delivery);
        cluster.eventually(() -> assertThat(cluster.get(Agent.class, agent)).matches(UnrecordedAgents::isRecorded));
        return cluster.get(Agent.class, agent);
    }

    Event.Delivery opened(String name) {
        String url = Optional.ofNullable(repo(name).pullRequest())
                .map(CampaignRepo.PullRequest::url)
                .orElseGet(() -> github.pulls()
                        .add("acme/" + name, "acme/" + name, "agents/campaign-node", "main")
                        .url());
        return Event.Delivery.opened(url, new ChangeSummary("agents/campaign-node", "c", 1, 1, 1));
    }

    Agent open(String name) {
        return end(name, opened(name));
    }

    /** As the plugin does it. */
    Agent retry(String name) {
        return create(new CampaignAgents(campaign()).run(repo(name)));
    }

    Agent retryInWave(String name, int wave) {
        return create(new CampaignAgents(campaign()).runInWave(repo(name), wave));
    }

    Agent approve(String name) {
        return create(
                new CampaignAgents(campaign()).approval(repo(name), repo(name).held(), RECIPE));
    }

    private Agent create(Agent agent) {
        Agent created = cluster.client().resource(agent).create();
        cluster.awaitIdle();
        return created;
    }

    void letHistoryDeleteAll() {
        cluster.advance(Duration.ofMinutes(2));
        cluster.deleteExpiredAgents();
    }
}
