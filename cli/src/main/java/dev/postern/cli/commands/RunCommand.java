package dev.postern.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.resolve.Placeholders;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(
        name = "run",
        description = "Start a run of a recipe.",
        footer = "%nExample:%n  kubectl agent run bug-fixer -p ticket=ENG-1 --follow")
final class RunCommand extends CreateAgentCommand {
    @CommandLine.Parameters(
            paramLabel = "RECIPE",
            description = "The name of a recipe (an AgentDefinition) or of a Station.")
    private String recipe = "";

    @CommandLine.Option(
            names = "--allow-unfilled",
            description =
                    "Start the run even if a {placeholder} in the prompt has no parameter. The pull request's title and body still need all of theirs.")
    private boolean allowUnfilled;

    @Override
    Agent prepareAgent() throws RunFailure, Rejection {
        RecipeLookup recipes = cluster().recipes();
        RunRequest run = resolve(recipes);
        Rejection.throwIfAny(recipes.planner().problems(run).stream()
                .filter(this::preventsCreation)
                .toList());
        if (!allowUnfilled) {
            checkPromptIsFilled(run);
        }
        return newAgent(run.agent().getSpec());
    }

    private RunRequest resolve(RecipeLookup recipes) throws RunFailure, Rejection {
        try {
            return recipes.resolve(options.specFor(recipe, recipes));
        } catch (RunFailure e) {
            if (recipes.catalog().station(recipe).isPresent()
                    || recipes.catalog().recipe(recipe).isPresent()) {
                throw e;
            }
            throw cluster().notFound("recipe or Station " + recipe, AgentDefinition.class);
        }
    }

    /** Any other problem is left for the operator to report in the Agent's status. */
    private boolean preventsCreation(Problem problem) {
        return switch (problem.reason()) {
            case INVALID_FILE, INVALID_MODEL, MODEL_NOT_ALLOWED, NO_AGENT_CONTAINER, REPO_NOT_ALLOWED, INVALID_REPO ->
                true;
            case MISSING_PARAMETER -> !allowUnfilled;
            default -> false;
        };
    }

    private static void checkPromptIsFilled(RunRequest run) throws RunFailure {
        List<String> unfilled =
                Placeholders.unfilledInPrompt(run.recipe(), run.spec().parameters());
        if (!unfilled.isEmpty()) {
            throw new RunFailure("the recipe's prompt has placeholders without a parameter. Pass "
                    + unfilled.stream().map(name -> "-p " + name + "=VALUE").collect(joining(" "))
                    + ", or pass --allow-unfilled to leave them as they are");
        }
    }
}
