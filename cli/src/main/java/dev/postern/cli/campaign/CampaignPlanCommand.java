package dev.postern.cli.campaign;

import static java.util.stream.Collectors.joining;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.files.Manifest;
import dev.postern.cli.files.ManifestFiles;
import dev.postern.cli.output.OutputFormat;
import dev.postern.cli.output.UsageFailure;
import dev.postern.cli.repository.RepositoryAccess;
import dev.postern.client.CampaignSlices;
import dev.postern.client.RecipeLookup;
import dev.postern.client.repos.SelectedRepos;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.RepoScope;
import dev.postern.planner.request.CampaignAgents;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ResolvedRun;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
        name = "plan",
        description = {
            "Show the repositories that a campaign selects, and the most that it can cost. Nothing is started.",
            "It calls the forge from this machine, and requires permission to read Secrets. A recipe in the files is used in place of the cluster's."
        },
        footer = "%nExamples:%n  kubectl agent campaign plan node-24.yaml%n  kubectl agent campaign plan node-24")
final class CampaignPlanCommand extends Subcommand {

    @CommandLine.Parameters(
            paramLabel = "CAMPAIGN|FILE",
            description =
                    "The name of an AgentCampaign, or files, directories or - for stdin to read it from. Write a directory as ./NAME.")
    private List<String> arguments = new ArrayList<>();

    @CommandLine.Option(
            names = {"-f", "--filename"},
            paramLabel = "FILE",
            description = "A file or a directory, as in kubectl apply.")
    private List<String> moreFiles = new ArrayList<>();

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws RunFailure, Rejection, IOException {
        List<String> files = Stream.concat(arguments.stream().filter(ManifestFiles::isFileArgument), moreFiles.stream())
                .toList();
        List<String> names =
                arguments.stream().filter(argument -> !files.contains(argument)).toList();
        if (names.size() > 1 || (names.isEmpty() && files.isEmpty())) {
            throw new UsageFailure("name one campaign, or the file that has it");
        }
        ManifestFiles manifests = ManifestFiles.readValid(files);
        AgentCampaign campaign = inFiles(manifests, names).orElse(null);
        if (campaign == null) {
            campaign = cluster().campaign(names.getFirst());
        }
        cluster().useNamespaceOf(campaign);
        RecipeLookup installed = cluster().recipes();
        CampaignPlan plan = plan(
                campaign,
                new RecipeLookup(
                        manifests.catalog(installed.namespace()).over(installed.catalog()),
                        installed.settings(),
                        installed.namespace()));
        if (format.isSet()) {
            format.print(terminal(), Json.MAPPER.valueToTree(plan));
        } else {
            plan.lines().forEach(terminal()::println);
        }
        return 0;
    }

    private static Optional<AgentCampaign> inFiles(ManifestFiles manifests, List<String> names) throws RunFailure {
        List<AgentCampaign> found = manifests.all(AgentCampaign.class).stream()
                .map(Manifest::object)
                .filter(campaign ->
                        names.isEmpty() || names.contains(campaign.getMetadata().getName()))
                .toList();
        if (names.isEmpty() && found.size() != 1) {
            throw new RunFailure(
                    found.isEmpty()
                            ? "the files contain no AgentCampaign"
                            : "the files contain several campaigns. Add the name of the one to plan: "
                                    + found.stream()
                                            .map(campaign ->
                                                    campaign.getMetadata().getName())
                                            .collect(joining(", ")));
        }
        return found.stream().findFirst();
    }

    private CampaignPlan plan(AgentCampaign campaign, RecipeLookup recipes) throws RunFailure, Rejection {
        Optional<Rejection> invalid = Rejection.ofReference(campaign);
        if (invalid.isPresent()) {
            throw invalid.get();
        }
        RunRequest sample = recipes.resolve(new CampaignAgents(campaign).sampleSpec());
        RepoScope scope = recipes.planner().scope(sample, campaign.getSpec().repos());
        ResolvedRun run = recipes.planner().validate(sample);
        AgentCampaign applied = cluster()
                .client()
                .resources(AgentCampaign.class)
                .withName(campaign.getMetadata().getName())
                .get();
        try (RepositoryAccess access = new RepositoryAccess(cluster().client(), recipes)) {
            SelectedRepos selected = access.select(scope, campaign.getSpec().repos());
            if (selected.all().isEmpty()) {
                throw new RunFailure(selected.obstacleToAll().orElseThrow().message());
            }
            return CampaignPlan.of(
                    campaign.getSpec(),
                    selected,
                    applied == null
                            ? List.of()
                            : CampaignSlices.reposOf(cluster().client(), applied),
                    run,
                    recipes.settings().rateLimits());
        }
    }
}
