package dev.postern.cli;

import static java.util.stream.Collectors.joining;

import dev.postern.operator.render.Manifests;
import dev.postern.operator.render.Placeholders;
import dev.postern.operator.render.Refusal;
import dev.postern.operator.render.Run;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(name = "run", description = "Starts a run of a recipe.")
final class RunCommand extends Subcommand {
    @CommandLine.Parameters(paramLabel = "RECIPE", description = "An AgentDefinition, or a Station.")
    private String recipe = "";

    @CommandLine.Option(
            names = "--allow-unfilled",
            description =
                    "Starts it although a {placeholder} has no parameter. The operator still fails a run that lacks one for its pull request.")
    private boolean allowUnfilled;

    @CommandLine.Mixin
    private final Parameters parameters = new Parameters();

    @CommandLine.Mixin
    private final Launch launch = new Launch();

    @Override
    public Integer call() throws RunFailure, IOException {
        Recipes recipes = cluster().recipes();
        Run run = recipes.resolve(recipe, parameters);
        try {
            Manifests.checkModel(run, recipes.settings().pods());
            if (!allowUnfilled) {
                Placeholders.checkFilled(run);
                checkPrompt(run);
            }
        } catch (Refusal refusal) {
            throw Recipes.failure(refusal);
        }
        return launch.start(this, run.agent().getSpec(), null);
    }

    private static void checkPrompt(Run run) throws RunFailure {
        List<String> unfilled = Placeholders.unfilledInPrompt(
                run.recipe(), run.agent().getSpec().parameters());
        if (!unfilled.isEmpty()) {
            throw new RunFailure("the recipe has placeholders that nothing fills: pass "
                    + unfilled.stream().map(name -> "-p " + name + "=…").collect(joining(" "))
                    + ", or --allow-unfilled");
        }
    }
}
