package dev.postern.archive.console.view;

import static java.util.Objects.requireNonNull;

import dev.postern.crds.campaign.CampaignRepo;
import org.jspecify.annotations.Nullable;

/**
 * One held change of a campaign, among the others.
 *
 * @param run null if the archive has no record of the run that made it
 */
public record ReviewView(
        CampaignView campaign, CampaignRepo repo, @Nullable RunView run) {

    public CampaignRepo.HeldChange change() {
        return requireNonNull(repo.held());
    }

    /** A change can be approved here only if the page shows exactly its commit. */
    public boolean showsChange() {
        return run != null && run.diff() != null && run.diff().showsKept(change().commit());
    }

    public int position() {
        return campaign.held().indexOf(repo) + 1;
    }

    /** Leads to the next held change, or back to the campaign after the last. */
    public String next() {
        return campaign.below("review").with("after", repo.name()).href();
    }
}
