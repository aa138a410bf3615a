package dev.postern.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.AgentSpec;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.planner.resolve.RunRequest;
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
    private final AgentOptions options = new AgentOptions();

    @CommandLine.Mixin
    private final AgentLauncher agentLauncher = new AgentLauncher();

    @Override
    public Integer call() throws RunFailure, IOException {
        RecipeLookup recipes = cluster().recipes();
        RunRequest run = recipes.resolve(options.over(AgentSpec.of(recipes.onlyStationFor(recipe))));
        try {
            RunManifests.checkModel(run, recipes.settings().pods());
            if (!allowUnfilled) {
                Placeholders.checkFilled(run);
                checkPrompt(run);
            }
        } catch (Refusal refusal) {
            throw RecipeLookup.failure(refusal);
        }
        return agentLauncher.start(this, run.agent().getSpec(), null);
    }

    private static void checkPrompt(RunRequest run) throws RunFailure {
        List<String> unfilled = Placeholders.unfilledInPrompt(
                run.recipe(), run.agent().getSpec().parameters());
        if (!unfilled.isEmpty()) {
            throw new RunFailure("the recipe has placeholders that nothing fills: pass "
                    + unfilled.stream().map(name -> "-p " + name + "=…").collect(joining(" "))
                    + ", or --allow-unfilled");
        }
    }
}
