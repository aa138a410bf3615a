package dev.postern.planner.request;

import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignSpec;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.metadata.ObjectNames;
import dev.postern.planner.metadata.OwnerReferences;
import dev.postern.protocol.remote.RepoName;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;

/**
 * Builds a campaign's Agents. Each waits until the campaign releases it. Its name is derived from its repository, so that none is
 * created twice.
 */
public record CampaignAgents(AgentCampaign campaign) {

    /** Returns the spec of a run on a made-up repository, for validating the campaign before its repositories are listed. */
    public AgentSpec sampleSpec() {
        return spec().onAnyRepo();
    }

    /** Returns the first run of a repository, or a retry. */
    public Agent run(CampaignRepo repo) {
        return newAgent(repo, spec().withRepo(repo.name()));
    }

    /** Returns a retry that begins with the canaries again. */
    public Agent runInWave(CampaignRepo repo, int wave) {
        Agent agent = run(repo);
        agent.getMetadata().getAnnotations().put(Labels.WAVE_ANNOTATION, Integer.toString(wave));
        return agent;
    }

    /** @param stationRef of the recipe that did the work, which the campaign may no longer name */
    public Agent approval(CampaignRepo repo, CampaignRepo.HeldChange change, String stationRef) {
        Agent agent = newAgent(
                repo, AgentSpec.of(stationRef).withRedeliver(change.agent()).withRepo(repo.name()));
        agent.getMetadata().getAnnotations().put(Labels.APPROVED_COMMIT_ANNOTATION, change.commit());
        return agent;
    }

    private AgentSpec spec() {
        CampaignSpec spec = campaign.getSpec();
        return AgentSpec.of(spec.stationRef(), spec.parameters())
                .with()
                .branch(OptionalText.of(spec.branch())
                        .orElse(new AgentSource.Campaign(name(), null, false).defaultBranch()))
                .continueBranch(true)
                .hold(spec.approval() == CampaignSpec.Approval.MANUAL ? true : null)
                .build();
    }

    private Agent newAgent(CampaignRepo repo, AgentSpec spec) {
        ObjectMeta owner = campaign.getMetadata();
        Agent agent = new Agent();
        agent.setMetadata(new ObjectMetaBuilder()
                .withName(ObjectNames.forRepo(
                                name(), RepoName.parse(repo.name()).orElseThrow(), owner.getUid() + repo.id())
                        + (repo.agents() == 0 ? "" : "-" + (repo.agents() + 1)))
                .withNamespace(owner.getNamespace())
                .addToAnnotations(Labels.HOLD_ANNOTATION, "true")
                .addToOwnerReferences(OwnerReferences.controlledBy(campaign))
                .build());
        agent.setSpec(spec);
        new AgentSource.Campaign(name(), repo.id(), repo.pullRequest() != null).writeTo(agent);
        return agent;
    }

    private String name() {
        return campaign.getMetadata().getName();
    }
}
