package dev.postern.cli.commands;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.cli.chart.Chart;
import dev.postern.cli.files.Manifest;
import dev.postern.cli.files.ManifestFiles;
import dev.postern.cli.files.Problem;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.AgentSpec;
import dev.postern.planner.resolve.RunRequest;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
        name = "render",
        description =
                "Prints the Job that a run would get: by the cluster's release, or for files by the chart's defaults.")
final class RenderCommand extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "RECIPE|FILE",
            arity = "1..*",
            description =
                    "A recipe or Station, and any files, folders or - to take it from. Files that hold one run need no name.")
    private List<String> given = new ArrayList<>();

    @CommandLine.Mixin
    private final AgentOptions options = new AgentOptions();

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws RunFailure, IOException {
        List<String> files = given.stream()
                .filter(word -> word.matches("-|\\.|.*/.*|(?i).*\\.(ya?ml|json)"))
                .toList();
        List<String> names =
                given.stream().filter(word -> !files.contains(word)).toList();
        if (names.size() > 1) {
            throw new RunFailure("name one recipe, and write a folder as ./" + names.getLast());
        }
        format.print(
                terminal(),
                files.isEmpty() ? fromCluster(names.getFirst()) : fromFiles(ManifestFiles.read(files), names));
        return 0;
    }

    private Job fromCluster(String name) throws RunFailure {
        if (cluster().install().isEmpty()) {
            terminal().aside().line("No release of this version is in sight, so the chart's defaults are assumed.");
        }
        return preview(cluster().recipes(), name);
    }

    private Job fromFiles(ManifestFiles manifests, List<String> names) throws RunFailure {
        if (!manifests.problems().isEmpty()) {
            throw new RunFailure(
                    manifests.problems().stream().map(Problem::describe).collect(joining("\n")));
        }
        List<Agent> agents =
                manifests.all(Agent.class).stream().map(Manifest::object).toList();
        List<AgentDefinition> definitions = manifests.all(AgentDefinition.class).stream()
                .map(Manifest::object)
                .toList();
        if (names.isEmpty() && agents.size() != 1 && definitions.size() != 1) {
            throw new RunFailure(
                    definitions.isEmpty() ? "the files hold no recipe" : "the files hold several recipes: name one");
        }
        String namespace = cluster()
                .namedNamespace()
                .or(() -> definitions.stream()
                        .flatMap(
                                recipe -> Stream.ofNullable(recipe.getMetadata().getNamespace()))
                        .findFirst())
                .orElse("default");
        RecipeLookup recipes = new RecipeLookup(manifests.catalog(namespace), Chart.defaults(), namespace);
        if (names.isEmpty() && agents.size() == 1) {
            Agent agent = agents.getFirst();
            RunRequest run = recipes.resolve(options.over(agent.getSpec()));
            run.agent()
                    .getMetadata()
                    .setName(requireNonNullElse(
                            agent.getMetadata().getName(), agent.getMetadata().getGenerateName() + "sample"));
            return recipes.render(run);
        }
        String name = names.isEmpty() ? definitions.getFirst().getMetadata().getName() : names.getFirst();
        return preview(recipes, name);
    }

    private Job preview(RecipeLookup recipes, String name) throws RunFailure {
        return recipes.preview(options.over(AgentSpec.of(recipes.onlyStationFor(name))));
    }
}
