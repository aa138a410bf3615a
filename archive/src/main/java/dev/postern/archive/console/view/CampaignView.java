package dev.postern.archive.console.view;

import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignStatus;
import dev.postern.protocol.archive.ResourceSummary;
import java.util.ArrayList;
import java.util.List;

/**
 * A campaign, as far as the viewer may see it.
 *
 * @param isWhole false for someone who sees only the repositories whose runs they may read, and none of the campaign's own messages
 * @param offset how many of the selected repositories are on earlier pages
 */
public record CampaignView(
        ResourceSummary campaign, List<CampaignRepo> repos, boolean isWhole, Address address, int offset) {
    public static final int PAGE_SIZE = 100;

    /** The states in the progress bar, from left to right. */
    private static final List<CampaignRepo.State> ORDER = List.of(
            CampaignRepo.State.MERGED,
            CampaignRepo.State.OPEN,
            CampaignRepo.State.HELD,
            CampaignRepo.State.UNCHANGED,
            CampaignRepo.State.CLOSED,
            CampaignRepo.State.FAILED,
            CampaignRepo.State.RUNNING,
            CampaignRepo.State.PENDING);

    /** @param before how many repositories are in the segments to its left */
    public record Segment(CampaignRepo.State state, int before, int count) {}

    public String name() {
        return campaign.key().name();
    }

    public Address home() {
        return Address.of("campaigns", campaign.key().namespace(), name());
    }

    public Address below(String page) {
        return Address.of("campaigns", campaign.key().namespace(), name(), page);
    }

    public String pageOf(String agent) {
        return Address.of("runs", campaign.key().namespace(), agent).href();
    }

    public double costUsd() {
        return repos.stream().mapToDouble(CampaignRepo::costUsd).sum();
    }

    public int count(CampaignRepo.State state) {
        return CampaignStatus.Counts.of(repos).in(state);
    }

    public List<Segment> segments() {
        CampaignStatus.Counts counts = CampaignStatus.Counts.of(repos);
        List<Segment> segments = new ArrayList<>();
        int before = 0;
        for (CampaignRepo.State state : ORDER) {
            if (counts.in(state) > 0) {
                segments.add(new Segment(state, before, counts.in(state)));
            }
            before += counts.in(state);
        }
        return segments;
    }

    public boolean hasProblem() {
        return isWhole && campaign.condition().equals("Stalled");
    }

    public List<CampaignRepo> held() {
        return repos.stream().filter(CampaignRepo::canBeApproved).toList();
    }

    public boolean canRetryFailed() {
        return isWhole
                && repos.stream()
                        .anyMatch(repo -> repo.canBeRetried() && repo.hasFailedRun() && !repo.hasFailedToPublish());
    }

    public List<CampaignRepo> selected() {
        return repos.stream()
                .filter(repo -> address.find("state")
                        .map(repo.state().lowerCase()::equals)
                        .orElse(true))
                .toList();
    }

    public List<CampaignRepo> rows() {
        return selected().stream().skip(offset).limit(PAGE_SIZE).toList();
    }
}
