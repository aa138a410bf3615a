package dev.postern.cli.campaign;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.base.ClusterConnection;
import dev.postern.client.CampaignSlices;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignSpec;
import org.jspecify.annotations.Nullable;

/** Applies a campaign's rules when {@code retry}, {@code continue} or {@code redeliver} is used on one of its Agents. */
public record CampaignMembership(ClusterConnection cluster) {

    /** Makes the later run count for the earlier Agent's campaign, unless it is sent to another repository or branch. */
    public void inherit(Agent earlier, Agent later) throws RunFailure {
        AgentSource.Campaign source = AgentSource.Campaign.read(earlier).orElse(null);
        if (source == null || !hasSameDestination(earlier.getSpec(), later.getSpec())) {
            return;
        }
        boolean hasPullRequest = source.hasPullRequest() || earlier.getStatus().prUrl() != null;
        AgentCampaign campaign = cluster.client()
                .resources(AgentCampaign.class)
                .withName(source.name())
                .get();
        if (campaign != null) {
            for (CampaignRepo repo : CampaignSlices.reposOf(cluster.client(), campaign)) {
                if (repo.id().equals(source.repositoryId())) {
                    check(source.name(), repo, later.getSpec().redeliver());
                    hasPullRequest |= repo.pullRequest() != null;
                }
            }
            if (campaign.getSpec().approval() == CampaignSpec.Approval.MANUAL
                    && later.getSpec().redeliver() == null) {
                later.setSpec(later.getSpec().withHold(true));
            }
        }
        new AgentSource.Campaign(source.name(), source.repositoryId(), hasPullRequest).writeTo(later);
    }

    private static boolean hasSameDestination(AgentSpec before, AgentSpec after) {
        return after.targetRepo() == null
                && (after.repo() == null || after.repo().equalsIgnoreCase(before.repo()))
                && (after.branch() == null || after.branch().equals(before.branch()));
    }

    private void check(String campaign, CampaignRepo repo, @Nullable String redelivered) throws RunFailure {
        String elsewhere = "To go on outside the campaign, pass --branch with another name";
        if (repo.hasEndedPullRequest()) {
            throw new RunFailure("the pull request of the campaign " + campaign + " in " + repo.name() + " was "
                    + requireNonNull(repo.pullRequest()).state().lowerCase() + ", and a campaign opens only one. "
                    + elsewhere);
        }
        if (redelivered != null && repo.held() != null && !repo.held().agent().equals(redelivered)) {
            throw new RunFailure("the campaign " + campaign + " holds another change for " + repo.name() + ". "
                    + elsewhere + ". To read the held change: "
                    + cluster.suggest().plugin("campaign", "diff", campaign, repo.name()));
        }
    }
}
