package dev.postern.cli.campaign;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.output.Terminal;
import dev.postern.cli.repository.KeptWorkPrinter;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
        name = "diff",
        description = {
            "Show a campaign's held changes, and the command that approves exactly those commits.",
            "Requires git, and permission to read Secrets."
        },
        footer =
                "%nExamples:%n  kubectl agent campaign diff node-24%n  kubectl agent campaign diff node-24 'acme/web-*'")
final class CampaignDiffCommand extends CampaignSubcommand {

    @CommandLine.Parameters(
            index = "1..*",
            paramLabel = "REPOSITORY",
            description = "Names or globs. By default, all held changes are shown.")
    private List<String> patterns = new ArrayList<>();

    @Override
    int call(AgentCampaign campaign, List<CampaignRepo> repos) throws RunFailure, IOException {
        List<CampaignRepo> held = patterns.isEmpty()
                ? repos.stream().filter(CampaignRepo::canBeApproved).toList()
                : choose(patterns, repos, CampaignSubcommand::withoutHeldChange);
        if (held.isEmpty()) {
            terminal().printNote("No change is held.");
            return 0;
        }
        List<String> shown = new ArrayList<>();
        for (CampaignRepo repo : held) {
            try {
                shown.add(CampaignReport.approvalArgument(repo, printHeldChange(repo)));
            } catch (RunFailure e) {
                terminal().printError(repo.name() + ": " + e.explanation());
            }
            terminal().println("");
        }
        if (!shown.isEmpty()) {
            List<String> approve = new ArrayList<>(
                    List.of("campaign", "approve", campaign.getMetadata().getName()));
            approve.addAll(shown);
            terminal()
                    .printNote("To approve what was shown:\n  "
                            + cluster().suggest().plugin(approve));
        }
        return shown.size() == held.size() ? 0 : 1;
    }

    /** Returns the commit that was shown. */
    private String printHeldChange(CampaignRepo repo) throws RunFailure, IOException {
        CampaignRepo.HeldChange change = requireNonNull(repo.held());
        terminal().println(Terminal.Colour.CYAN, "=== " + repo.name() + " (" + CampaignReport.describe(change) + ")");
        if (repo.failure() != null) {
            terminal().printWarning(repo.failure().message());
        }
        Agent agent = cluster().agentOrArchived(change.agent());
        // The repository may have been renamed since the run.
        agent.setSpec(agent.getSpec().withRepo(repo.name()));
        return new KeptWorkPrinter(cluster(), terminal(), agent, change.agent()).print();
    }
}
