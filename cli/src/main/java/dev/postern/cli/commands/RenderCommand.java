package dev.postern.cli.commands;

import static java.util.Objects.requireNonNullElse;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.chart.Chart;
import dev.postern.cli.files.Manifest;
import dev.postern.cli.files.ManifestFiles;
import dev.postern.cli.output.OutputFormat;
import dev.postern.client.Installation;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.resolve.Placeholders;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import picocli.CommandLine;

@CommandLine.Command(
        name = "render",
        description = {
            "Print the Job that a run would get.",
            "A recipe from the cluster is rendered with the installed release's settings, and one from files with the chart's defaults."
        },
        footer =
                "%nExamples:%n  kubectl agent render bug-fixer -p ticket=ENG-1%n  kubectl agent render bug-fixer ./recipes")
final class RenderCommand extends Subcommand {

    @CommandLine.Parameters(
            paramLabel = "RECIPE|FILE",
            arity = "1..*",
            description =
                    "The name of a recipe or Station, and optionally files, directories or - for stdin to read it from. Files with only one Agent or one recipe need no name. Write a directory as ./NAME.")
    private List<String> arguments = new ArrayList<>();

    @CommandLine.Mixin
    private final AgentOptions options = new AgentOptions();

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws RunFailure, Rejection, IOException {
        List<String> files =
                arguments.stream().filter(ManifestFiles::isFileArgument).toList();
        List<String> names =
                arguments.stream().filter(argument -> !files.contains(argument)).toList();
        if (names.size() > 1) {
            throw new RunFailure("only one recipe can be rendered, but " + String.join(" and ", names)
                    + " were named. If " + names.getLast() + " is a directory, write ./" + names.getLast());
        }
        format.print(
                terminal(),
                files.isEmpty()
                        ? fromCluster(names.getFirst())
                        : fromFiles(
                                ManifestFiles.readValid(files), names.stream().findFirst()));
        return 0;
    }

    private Job fromCluster(String name) throws RunFailure, Rejection {
        if (!(cluster().installation() instanceof Installation.Found)) {
            terminal()
                    .printWarning("could not read the settings of a Postern " + Chart.version()
                            + " release for this namespace, so the chart's defaults are used");
        }
        return renderRecipe(name, cluster().recipes());
    }

    private Job fromFiles(ManifestFiles manifests, Optional<String> name) throws RunFailure, Rejection {
        List<Agent> agents =
                manifests.all(Agent.class).stream().map(Manifest::object).toList();
        List<ObjectMeta> definitions = manifests.all(AgentDefinition.class).stream()
                .map(manifest -> manifest.object().getMetadata())
                .toList();
        String namespace = cluster()
                .namespaceFlag()
                .or(() -> definitions.stream()
                        .map(ObjectMeta::getNamespace)
                        .filter(Objects::nonNull)
                        .findFirst())
                .orElse("default");
        RecipeLookup recipes = new RecipeLookup(manifests.catalog(namespace), Chart.defaults(), namespace);
        if (name.isPresent()) {
            return renderRecipe(name.get(), recipes);
        }
        return agents.size() == 1
                ? renderAgent(agents.getFirst(), recipes)
                : renderRecipe(onlyName(definitions), recipes);
    }

    private static String onlyName(List<ObjectMeta> definitions) throws RunFailure {
        List<String> names = definitions.stream().map(ObjectMeta::getName).toList();
        if (names.size() != 1) {
            throw new RunFailure(
                    names.isEmpty()
                            ? "the files contain no recipe. Add the file that has the AgentDefinition"
                            : "the files contain several recipes. Add the name of the one to render: "
                                    + String.join(", ", names));
        }
        return names.getFirst();
    }

    /** A user who passes no parameter wants to see the recipe and not one particular run, so sample values are used. */
    private Job renderRecipe(String name, RecipeLookup recipes) throws RunFailure, Rejection {
        AgentSpec spec = options.specFor(name, recipes);
        RunRequest run = recipes.resolve(spec);
        return recipes.render(spec.parameters().isEmpty() ? Placeholders.withSamples(run) : run);
    }

    private Job renderAgent(Agent agent, RecipeLookup recipes) throws RunFailure, Rejection {
        RunRequest run = recipes.resolve(options.applyTo(agent.getSpec()));
        ObjectMeta metadata = agent.getMetadata();
        run.agent()
                .getMetadata()
                .setName(requireNonNullElse(metadata.getName(), metadata.getGenerateName() + "sample"));
        return recipes.render(run);
    }
}
