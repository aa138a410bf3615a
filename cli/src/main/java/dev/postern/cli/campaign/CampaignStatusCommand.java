package dev.postern.cli.campaign;

import dev.postern.cli.output.OutputFormat;
import dev.postern.common.text.Json;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.campaign.CampaignRepo;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "status",
        description = "Show a campaign's progress, each of its repositories, and its failures by cause.",
        footer =
                "%nExamples:%n  kubectl agent campaign status node-24%n  kubectl agent campaign status node-24 --state failed -o json")
final class CampaignStatusCommand extends CampaignSubcommand {

    @CommandLine.Option(
            names = "--state",
            paramLabel = "pending|running|held|unchanged|failed|open|merged|closed",
            description = "List only the repositories in this state.")
    private CampaignRepo.@Nullable State state;

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    int call(AgentCampaign campaign, List<CampaignRepo> repos) throws IOException {
        CampaignReport report = new CampaignReport(campaign, repos, cluster().suggest());
        List<CampaignRepo> listed = repos.stream()
                .filter(repo -> state == null || repo.state() == state)
                .toList();
        if (format.isSet()) {
            format.print(terminal(), Json.MAPPER.valueToTree(report.toData(listed)));
        } else {
            report.print(listed, terminal());
        }
        return 0;
    }
}
