package dev.postern.cli.campaign;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.output.UsageFailure;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.planner.request.CampaignAgents;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import picocli.CommandLine;

@CommandLine.Command(
        name = "approve",
        description = {
            "Publish held changes. Each gets an Agent that checks, pushes and opens the pull request, and calls no model.",
            "If a repository has been retried or has dropped out since its change was held, name the commit that you have read."
        },
        footer =
                "%nExamples:%n  kubectl agent campaign approve node-24 acme/shop@3f2a9c1e77b0%n  kubectl agent campaign approve node-24 --all")
final class CampaignApproveCommand extends CampaignSubcommand {

    @CommandLine.Parameters(
            index = "1..*",
            paramLabel = "REPOSITORY[@COMMIT]",
            description = "Names or globs. With a commit, nothing is approved if another one is held.")
    private List<String> arguments = new ArrayList<>();

    @CommandLine.Option(
            names = "--all",
            description = "Approve every change that is held now, except those whose commit must be named.")
    private boolean all;

    @Override
    int call(AgentCampaign campaign, List<CampaignRepo> repos) throws RunFailure {
        if (all == !arguments.isEmpty()) {
            throw new UsageFailure(
                    all
                            ? "--all cannot be combined with the names of repositories"
                            : "name the repositories to approve, or pass --all");
        }
        Set<CampaignRepo> approved = new LinkedHashSet<>();
        Set<CampaignRepo> disputed = new LinkedHashSet<>();
        for (String argument : all ? List.of("*") : arguments) {
            String[] nameAndCommit = argument.split("@", 2);
            for (CampaignRepo repo : choose(List.of(nameAndCommit[0]), repos, CampaignSubcommand::withoutHeldChange)) {
                if (nameAndCommit.length == 2) {
                    checkCommit(repo, nameAndCommit[1], campaign);
                }
                (nameAndCommit.length == 2 || repo.hasUndisputedChange() ? approved : disputed).add(repo);
            }
        }
        disputed.removeAll(approved);
        List<Request> requests = new ArrayList<>();
        for (CampaignRepo repo : approved) {
            requests.add(approvalOf(repo, campaign));
        }
        create(campaign, requests);
        if (!disputed.isEmpty()) {
            throw new RunFailure("not approved: "
                    + Text.shortList(disputed.stream().map(CampaignRepo::name).toList())
                    + ". After a retry, or once a repository has dropped out, its approval must name the commit. "
                    + howToRead(campaign));
        }
        if (approved.isEmpty()) {
            terminal().printNote("No change is held.");
        }
        return 0;
    }

    private Request approvalOf(CampaignRepo repo, AgentCampaign campaign) throws RunFailure {
        CampaignRepo.HeldChange change = requireNonNull(repo.held());
        String stationRef = cluster().agentOrArchived(change.agent()).getSpec().stationRef();
        return new Request(
                "approved " + repo.name() + " (" + CampaignReport.describe(change) + ")",
                new CampaignAgents(campaign).approval(repo, change, stationRef));
    }

    private void checkCommit(CampaignRepo repo, String commit, AgentCampaign campaign) throws RunFailure {
        if (!commit.matches("\\p{XDigit}{7,40}")) {
            throw new UsageFailure("after @, write at least the first 7 digits of the commit");
        }
        String held = requireNonNull(repo.held()).commit();
        if (!held.startsWith(commit.toLowerCase(Locale.ROOT))) {
            throw new RunFailure("nothing was approved, because the held change of " + repo.name() + " is "
                    + CampaignReport.shortCommit(held) + ", and not " + commit + ". " + howToRead(campaign));
        }
    }

    private String howToRead(AgentCampaign campaign) {
        return "Read it with: "
                + cluster()
                        .suggest()
                        .plugin("campaign", "diff", campaign.getMetadata().getName());
    }
}
