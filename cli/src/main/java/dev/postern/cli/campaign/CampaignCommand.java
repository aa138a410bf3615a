package dev.postern.cli.campaign;

import picocli.CommandLine;

@CommandLine.Command(
        name = "campaign",
        description = "Plan, follow, review and retry a change across many repositories.",
        footer = "%nExample:%n  kubectl agent campaign status node-24",
        subcommands = {
            CampaignPlanCommand.class,
            CampaignStatusCommand.class,
            CampaignDiffCommand.class,
            CampaignApproveCommand.class,
            CampaignRetryCommand.class
        })
public final class CampaignCommand {}
