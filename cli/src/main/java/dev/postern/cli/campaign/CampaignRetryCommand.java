package dev.postern.cli.campaign;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.output.UsageFailure;
import dev.postern.client.CampaignSlices;
import dev.postern.common.RunFailure;
import dev.postern.crds.FieldFault;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.planner.request.CampaignAgents;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
        name = "retry",
        description = {
            "Run the model again, with the campaign's present recipe and parameters. By default, this covers the repositories that have failed.",
            "Where a pull request is open, the run adds to it. A repository whose pull request was merged or closed is not run again."
        },
        footer =
                "%nExamples:%n  kubectl agent campaign retry node-24%n  kubectl agent campaign retry node-24 acme/shop 'acme/web-*'")
final class CampaignRetryCommand extends CampaignSubcommand {

    @CommandLine.Parameters(
            index = "1..*",
            paramLabel = "REPOSITORY",
            description = "Names or globs of the repositories to run again, whether or not they have failed.")
    private List<String> patterns = new ArrayList<>();

    @CommandLine.Option(
            names = "--all",
            description = "Also run those again that are unchanged, held or open. The canaries go first.")
    private boolean all;

    @Override
    int call(AgentCampaign campaign, List<CampaignRepo> repos) throws RunFailure {
        if (all && !patterns.isEmpty()) {
            throw new UsageFailure("--all cannot be combined with the names of repositories");
        }
        Optional<FieldFault> fault = campaign.specFault();
        if (fault.isPresent()) {
            throw new RunFailure(
                    "the campaign's spec is invalid: " + fault.get().describe());
        }
        List<CampaignRepo> chosen = patterns.isEmpty()
                ? repos.stream()
                        .filter(repo -> obstacle(repo).isEmpty()
                                && (all || (repo.hasFailedRun() && !repo.hasFailedToPublish())))
                        .toList()
                : choose(patterns, repos, CampaignRetryCommand::obstacle);
        int wave = CampaignRepo.presentWave(CampaignSlices.reposOf(cluster().client(), campaign)) + 1;
        CampaignAgents agents = new CampaignAgents(campaign);
        create(
                campaign,
                chosen.stream()
                        .map(repo -> new Request(
                                "retrying " + repo.name(), all ? agents.runInWave(repo, wave) : agents.run(repo)))
                        .toList());
        if (chosen.isEmpty()) {
            terminal().printNote("There is no run to retry.");
        }
        if (patterns.isEmpty()) {
            repos.stream()
                    .filter(repo -> repo.hasFailedToPublish() && !repo.isBusy() && !chosen.contains(repo))
                    .forEach(repo -> suggestApproval(campaign, repo));
        }
        return 0;
    }

    private void suggestApproval(AgentCampaign campaign, CampaignRepo repo) {
        String change = CampaignReport.approvalArgument(
                repo, requireNonNull(repo.held()).commit());
        String approve = cluster()
                .suggest()
                .plugin("campaign", "approve", campaign.getMetadata().getName(), change);
        terminal()
                .printNote(repo.name() + " was not run again, because only its approval has failed. To repeat that: "
                        + approve);
    }

    private static Optional<String> obstacle(CampaignRepo repo) {
        if (repo.isBusy() || repo.state() == CampaignRepo.State.PENDING) {
            return Optional.of(describeBusy(repo));
        }
        if (repo.run() == null) {
            return Optional.of("starts by itself once the cause is removed: "
                    + requireNonNull(repo.failure()).message());
        }
        if (repo.hasEndedPullRequest()) {
            return Optional.of("is not run again, because its pull request was "
                    + repo.state().lowerCase() + ", and a campaign opens only one");
        }
        return Optional.of("has dropped out of the selection: it is excluded, archived or not found")
                .filter(_ -> repo.dropped());
    }
}
