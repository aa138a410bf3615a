package dev.postern.cli.files;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.RepoSelection;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.crds.station.Station;
import dev.postern.crds.station.StationSpec;
import dev.postern.planner.Planner;
import dev.postern.planner.Readiness;
import dev.postern.planner.field.CronSchedule;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.SelectionRules;
import dev.postern.planner.request.CampaignAgents;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.request.SharedStations;
import dev.postern.planner.run.PodSettings;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Checks objects by the operator's rules, and reports every problem. An object that refers to something outside the
 * files is checked as far as possible without it.
 */
public final class Linter {
    private static final int MAX_LABEL_CHARS = 63;

    private final ManifestFiles files;
    private final Planner planner;
    private final Set<LintProblem> problems;

    /** By object, so that a problem is reported where it is, and not again at each object that refers to it. */
    private final IdentityHashMap<HasMetadata, Set<Problem>> reported = new IdentityHashMap<>();

    private Linter(ManifestFiles files, PodSettings settings) {
        this.files = files;
        this.planner = new Planner(settings)
                .beside(files.all(AgentSpawner.class).stream().map(Manifest::object));
        this.problems = new LinkedHashSet<>(files.problems());
    }

    /** Returns the problems in the order of their files and lines. */
    public static List<LintProblem> lint(ManifestFiles files, PodSettings settings) {
        Linter linter = new Linter(files, settings);
        files.allWithIncomplete(AgentDefinition.class).forEach(linter::checkRecipe);
        files.allWithIncomplete(Station.class).forEach(linter::checkStation);
        files.allWithIncomplete(AgentDefinition.class).forEach(linter::checkOnSharedStation);
        files.allWithIncomplete(Agent.class).forEach(linter::checkAgent);
        files.allWithIncomplete(AgentSpawner.class).forEach(linter::checkSpawner);
        files.allWithIncomplete(AgentCampaign.class).forEach(linter::checkCampaign);
        return linter.problems.stream()
                .sorted(Comparator.comparing(LintProblem::file).thenComparingInt(LintProblem::line))
                .toList();
    }

    /** A problem that the recipe has on only some Stations is reported at those. */
    private void checkRecipe(Manifest<AgentDefinition> manifest) {
        AgentDefinition recipe = manifest.object();
        report(
                manifest,
                "resources",
                List.of(),
                () -> catalog(recipe).stationsOf(recipe.getMetadata().getName()).stream()
                        .map(station -> planner.readiness(recipe.getSpec(), station.getSpec()))
                        .reduce(planner.readiness(recipe.getSpec(), Planner.PLAIN_STATION), Readiness::sharedWith)
                        .problems());
        LikelyMistakes.inApiUrl(recipe.getSpec())
                .ifPresent(cause -> add(manifest, manifest.problem("spec.delivery.pullRequest.apiUrl", cause)));
    }

    private void checkStation(Manifest<Station> manifest) {
        StationSpec station = manifest.object().getSpec();
        Optional<AgentDefinition> recipe =
                Optional.ofNullable(station.agentDefRef()).flatMap(catalog(manifest.object())::recipe);
        report(
                manifest,
                "agentDefRef",
                recipe.stream().toList(),
                () -> recipe.map(found ->
                                planner.readiness(found.getSpec(), station).problems())
                        .orElseGet(() -> planner.problems(station)));
    }

    /** A problem that only the two together have is reported at the recipe, since the Station serves others too. */
    private void checkOnSharedStation(Manifest<AgentDefinition> manifest) {
        AgentDefinition recipe = manifest.object();
        Optional.ofNullable(recipe.getSpec().stationRef())
                .flatMap(catalog(recipe)::station)
                .ifPresent(station -> report(
                        manifest,
                        "stationRef",
                        List.of(recipe, station),
                        () -> planner.readiness(
                                        recipe.getSpec(),
                                        SharedStations.forRecipe(
                                                station, recipe.getMetadata().getName()))
                                .problems()));
    }

    /** A redelivery or a continuation depends on the status of an earlier Agent, which files do not have. */
    private void checkAgent(Manifest<Agent> manifest) {
        AgentSpec spec = manifest.object().getSpec();
        if (spec.redeliver() == null && spec.continues() == null) {
            checkRun(manifest, spec, planner::problems);
        }
    }

    private void checkSpawner(Manifest<AgentSpawner> manifest) {
        SpawnerSpec spec = manifest.object().getSpec();
        checkSpawnerCelRules(manifest);
        String schedule = spec.schedule();
        if (schedule != null) {
            report(manifest, "schedule", List.of(), () -> {
                CronSchedule.parse(schedule);
                return List.of();
            });
        }
        AgentSpec sample = AgentSpec.of(spec.stationRef(), spec.parameters());
        RepoSelection repos = spec.repos();
        if (repos != null) {
            sample = sample.onAnyRepo();
            checkSelection(manifest, sample, repos);
        }
        checkRun(
                manifest,
                sample,
                run -> Stream.concat(
                                (spec.issues() == null ? planner.problems(run) : planner.problemsForIssues(run))
                                        .stream(),
                                LikelyMistakes.inPrompt(run, spec.issues() != null).stream())
                        .toList());
    }

    private void checkCampaign(Manifest<AgentCampaign> manifest) {
        checkNameFitsLabel(manifest);
        AgentSpec sample = new CampaignAgents(manifest.object()).sampleSpec();
        checkSelection(manifest, sample, manifest.object().getSpec().repos());
        checkRun(
                manifest,
                sample,
                run -> run.recipe().delivery() == null
                        ? List.of()
                        : Stream.concat(planner.problems(run).stream(), LikelyMistakes.inPrompt(run, false).stream())
                                .toList());
    }

    private void checkSelection(Manifest<?> manifest, AgentSpec sample, RepoSelection selection) {
        List<Problem> own = SelectionRules.check(selection);
        report(manifest, "repos", List.of(), () -> own);
        checkRun(manifest, sample, run -> {
            List<Problem> ofRecipe = SelectionRules.checkRecipe(run);
            try {
                return ofRecipe.isEmpty()
                        ? SelectionRules.checkNamesAllowed(selection, planner.scope(run, selection))
                        : ofRecipe;
            } catch (Rejection _) {
                // The selection's or the recipe's problem is reported where it is.
                return List.of();
            }
        });
    }

    private void checkNameFitsLabel(Manifest<?> manifest) {
        if (requireNonNullElse(manifest.object().getMetadata().getName(), "").length() > MAX_LABEL_CHARS) {
            add(manifest, manifest.problem("metadata.name", "must have at most " + MAX_LABEL_CHARS + " characters"));
        }
    }

    /** These repeat the CEL rules of the CRD, which only an API server can evaluate. */
    private void checkSpawnerCelRules(Manifest<AgentSpawner> manifest) {
        SpawnerSpec spec = manifest.object().getSpec();
        SpawnerSpec.Issues issues = spec.issues();
        checkNameFitsLabel(manifest);
        if (spec.schedule() == null && issues == null) {
            add(manifest, manifest.problem("spec", "set schedule, issues or both"));
        }
        if (issues != null
                && Stream.of(issues.label(), issues.workingLabel(), issues.blockedLabel())
                                .distinct()
                                .count()
                        < 3) {
            add(manifest, manifest.problem("spec.issues", "the three labels must differ"));
        }
    }

    /** It checks nothing if the recipe is not in the files. */
    private void checkRun(Manifest<?> manifest, AgentSpec spec, Function<RunRequest, List<Problem>> validation) {
        Catalog catalog = catalog(manifest.object());
        Optional<Station> named = catalog.station(catalog.stationNameFor(spec.stationRef()));
        String recipeName = catalog.recipeNameFor(spec.stationRef());
        if (named.filter(found -> found.getSpec().isShared()).isPresent()
                && catalog.sharedStationNameOf(recipeName).isEmpty()) {
            add(manifest, manifest.problem("spec.stationRef", SharedStations.namedByAgentMessage(spec.stationRef())));
            return;
        }
        StationSpec station =
                named.map(Station::getSpec).orElse(Planner.PLAIN_STATION).forRecipe(recipeName);
        catalog.recipe(recipeName)
                .ifPresent(recipe -> report(
                        manifest,
                        "stationRef",
                        Stream.<HasMetadata>concat(Stream.of(recipe), named.stream())
                                .toList(),
                        () -> validation.apply(RunRequest.sample(spec, station, recipe.getSpec()))));
    }

    private void add(Manifest<?> manifest, LintProblem problem) {
        if (!manifest.mayBeConsequence(problem)) {
            problems.add(problem);
        }
    }

    private Catalog catalog(HasMetadata from) {
        return files.catalog(from.getMetadata().getNamespace());
    }

    /** @param reference the field by which the object refers to those in {@code referenced} */
    private void report(
            Manifest<?> manifest,
            String reference,
            List<? extends HasMetadata> referenced,
            Rejection.Step<List<Problem>> validation) {
        Set<Problem> found = new LinkedHashSet<>();
        try {
            found.addAll(Rejection.insteadOfCrash(validation));
        } catch (Rejection rejection) {
            found.addAll(rejection.problems());
        }
        referenced.forEach(other -> found.removeAll(reported.getOrDefault(other, Set.of())));
        reported.computeIfAbsent(manifest.object(), _ -> new HashSet<>()).addAll(found);
        found.forEach(problem -> add(manifest, manifest.problem(problem, reference)));
    }
}
