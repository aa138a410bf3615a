package dev.postern.cli.campaign;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.output.UsageFailure;
import dev.postern.client.CampaignSlices;
import dev.postern.common.RunFailure;
import dev.postern.crds.FieldFault;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.planner.request.CampaignAgents;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
        Map<String, Agent> agents = new LinkedHashMap<>();
        int wave = CampaignRepo.presentWave(CampaignSlices.reposOf(cluster().client(), campaign)) + 1;
        CampaignAgents builder = new CampaignAgents(campaign);
        chosen.forEach(repo ->
                agents.put("retrying " + repo.name() + ":", all ? builder.runInWave(repo, wave) : builder.run(repo)));
        request(campaign, agents);
        if (chosen.isEmpty()) {
            terminal().stderr().println("There is no run to retry.");
        }
        repos.stream()
                .filter(repo ->
                        patterns.isEmpty() && repo.hasFailedToPublish() && !repo.isBusy() && !chosen.contains(repo))
                .forEach(repo -> terminal()
                        .stderr()
                        .println(repo.name()
                                + " was not run again, because only its approval has failed. To repeat that: "
                                + cluster()
                                        .suggest()
                                        .plugin(
                                                "campaign",
                                                "approve",
                                                campaign.getMetadata().getName(),
                                                repo.name() + "@"
                                                        + CampaignReport.shortCommit(requireNonNull(repo.held())
                                                                .commit()))));
        return 0;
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
