package dev.postern.archive.console;

import static java.util.Objects.requireNonNull;

import dev.postern.archive.console.view.Address;
import dev.postern.archive.console.view.CampaignView;
import dev.postern.archive.console.view.ReviewView;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.ResourceStore;
import dev.postern.archive.store.RunQueries;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.protocol.archive.ResourceSummary;
import dev.postern.protocol.archive.RunRecord;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The list of campaigns, one campaign, and the review of its held changes. */
record CampaignPages(Database database, RunPages runs) {

    void list(Visit visit) {
        visit.sendPage(
                "Campaigns",
                "campaigns",
                visibleTo(visit).stream()
                        .map(campaign -> viewOf(visit, campaign))
                        .toList(),
                5,
                "list");
    }

    void campaign(Visit visit) {
        CampaignView campaign = find(visit);
        visit.sendPage(campaign.name(), "campaign", campaign, 3, "progress", "failures", "repos");
    }

    /** The page does not change by itself, so what is approved is what was read. */
    void review(Visit visit) throws IOException {
        CampaignView campaign = find(visit);
        Address address = visit.address();
        CampaignRepo repo = campaign.held().stream()
                .filter(held -> address.find("repo")
                        .map(held.name()::equalsIgnoreCase)
                        .orElse(held.name().compareToIgnoreCase(address.get("after")) > 0))
                .findFirst()
                .orElse(null);
        if (repo == null) {
            visit.sendPage(campaign.name(), "reviewed", campaign, 0);
            return;
        }
        RunRecord record = new RunQueries(database, visit.viewer().scope())
                .find(
                        campaign.campaign().key().namespace(),
                        requireNonNull(repo.held()).agent())
                .orElse(null);
        visit.sendPage(
                repo.name(),
                "review",
                new ReviewView(campaign, repo, record == null ? null : runs.viewOf(visit, record)),
                0);
    }

    private CampaignView find(Visit visit) {
        return visibleTo(visit).stream()
                .filter(campaign ->
                        campaign.key().namespace().equals(visit.request().pathParam("namespace"))
                                && campaign.key().name().equals(visit.request().pathParam("campaign")))
                .findFirst()
                .map(campaign -> viewOf(visit, campaign))
                .orElseThrow(() -> new NotFoundResponse("There is no such campaign, or you may not read it."));
    }

    private List<ResourceSummary> visibleTo(Visit visit) {
        ResourceStore resources = new ResourceStore(database);
        return visit.namespace()
                .map(namespace -> resources.inNamespace(namespace.uid(), "AgentCampaign"))
                .orElseGet(() -> resources.campaignsWithRunsIn(visit.viewer().scope()));
    }

    private CampaignView viewOf(Visit visit, ResourceSummary campaign) {
        boolean isWhole = visit.namespace().isPresent();
        Set<String> readable = isWhole
                ? Set.of()
                : new RunQueries(database, visit.viewer().scope())
                        .namesInCampaign(
                                campaign.key().namespace(), campaign.key().name());
        List<CampaignRepo> repos = new ResourceStore(database)
                .reposOf(campaign).stream()
                        .filter(CampaignRepo::isShown)
                        .filter(repo -> isWhole
                                || (repo.run() != null
                                        && readable.contains(repo.run().agent())))
                        .sorted(Comparator.comparing(CampaignRepo::name, String.CASE_INSENSITIVE_ORDER))
                        .toList();
        int offset = Math.clamp(visit.address().number("offset", 0), 0, repos.size());
        return new CampaignView(campaign, repos, isWhole, visit.address(), offset);
    }
}
