package dev.postern.cli.commands;

import dev.postern.cli.base.Subcommand;
import dev.postern.cli.doctor.CheckResults;
import dev.postern.cli.doctor.InstallationChecks;
import dev.postern.cli.doctor.ReadinessChecks;
import dev.postern.cli.doctor.RecipeChecks;
import dev.postern.cli.output.OutputFormat;
import dev.postern.cli.output.Terminal;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.definition.AgentDefinition;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

@CommandLine.Command(
        name = "doctor",
        description = {
            "Check the installation, the keys, the permissions on the forge, and that each object is Ready.",
            "It calls the forge and the model's provider from this machine, and changes nothing there. It exits with 1 if a check fails (✗), but not for a warning (!) or a check that could not be made (?)."
        },
        footer = "%nExample:%n  kubectl agent doctor bug-fixer")
final class DoctorCommand extends Subcommand {
    @CommandLine.Parameters(
            paramLabel = "RECIPE",
            arity = "0..1",
            description = "The recipe or Station to check. By default, all recipes of the namespace are checked.")
    private @Nullable String recipe;

    @CommandLine.Mixin
    private final AgentOptions options = new AgentOptions();

    @CommandLine.Mixin
    private final OutputFormat format = new OutputFormat();

    @Override
    public Integer call() throws RunFailure, IOException {
        CheckResults results = new CheckResults(format.isSet() ? _ -> {} : this::print);
        InstallationChecks installation = new InstallationChecks(cluster().client(), results);
        if (installation.checkCrds()) {
            installation.checkOperator(cluster().installation());
            installation.checkArchive();
            checkRecipes(results);
        }
        if (format.isSet()) {
            format.print(terminal(), results.all());
        }
        return results.anyFailed() ? 1 : 0;
    }

    private void checkRecipes(CheckResults results) throws RunFailure {
        RecipeLookup recipes = cluster().recipes();
        RecipeChecks checks = new RecipeChecks(cluster().client(), recipes, results);
        List<String> names = recipe == null ? cluster().namesOf(AgentDefinition.class) : List.of(recipe);
        if (names.isEmpty()) {
            checks.checkSecretExists();
        } else {
            checkRuns(names, checks, results);
        }
        Predicate<String> isChecked = recipe == null ? _ -> true : namesRelatedTo(recipe, recipes)::contains;
        checks.checkSpawnersAndCampaigns(isChecked);
        new ReadinessChecks(cluster().client(), isChecked, results).run();
    }

    /** Returns the name itself, together with the Stations of a recipe or the recipe of a Station. */
    private static List<String> namesRelatedTo(String name, RecipeLookup recipes) {
        return Stream.concat(
                        Stream.of(
                                name,
                                recipes.catalog().stationNameFor(name),
                                recipes.catalog().recipeNameFor(name)),
                        recipes.catalog().stationRefsFor(name).stream())
                .toList();
    }

    private void checkRuns(List<String> names, RecipeChecks checks, CheckResults results) throws RunFailure {
        AgentSpec spec;
        try {
            // The flags are read once, because a parameter may come from stdin.
            spec = options.applyTo(AgentSpec.of(names.getFirst()));
        } catch (RunFailure e) {
            results.addFailure("the parameters can be read", e);
            return;
        }
        for (String name : names) {
            for (String stationRef : checks.recipes().catalog().stationRefsFor(name)) {
                checks.checkRun(spec.withStationRef(stationRef));
            }
        }
    }

    private void print(CheckResults.Result result) {
        switch (result.status()) {
            case OK -> terminal().println(Terminal.Colour.GREEN, "✓ " + result.check());
            case FAILED -> terminal().println(Terminal.Colour.RED, "✗ " + result.check());
            case WARNING -> terminal().println(Terminal.Colour.YELLOW, "! " + result.check());
            case UNKNOWN -> terminal().println(Terminal.Colour.YELLOW, "? " + result.check());
        }
        result.detail().lines().forEach(line -> terminal().println("    " + line));
    }
}
