package dev.postern.planner;

import static java.util.stream.Collectors.toSet;

import dev.postern.crds.RepoSelection;
import dev.postern.crds.definition.Recipe;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.station.StationSpec;
import dev.postern.planner.plan.InitPlans;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.RepoScope;
import dev.postern.planner.repos.SelectionRules;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.resolve.RecipeResolver;
import dev.postern.planner.resolve.RunOptions;
import dev.postern.planner.resolve.RunResolver;
import dev.postern.planner.resolve.StationResolver;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.planner.run.ResolvedStation;
import dev.postern.planner.validate.BudgetRules;
import dev.postern.planner.validate.RecipeRules;
import dev.postern.planner.validate.RunRules;
import dev.postern.planner.validate.SizeRules;
import dev.postern.planner.validate.StationRules;
import dev.postern.planner.validate.WebhookKeyRules;
import dev.postern.protocol.remote.Remote;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns an Agent into the Secret and the Job that start its run, in four steps:
 *
 * <ol>
 *   <li>{@code resolve} merges the Agent, its recipe, its Station and the chart into one {@link ResolvedRun}.
 *   <li>{@code validate} applies the rules. This step and the first collect every problem, and do not stop at one.
 *   <li>{@code plan} writes each container's plan from the resolved run.
 *   <li>{@code pod} builds the Secret and the Job from the list in {@code container}.
 * </ol>
 *
 * The first two steps take the Station, then the recipe on it, then the Agent, so each can also be validated without
 * the later ones. The last two steps cannot reject a run.
 *
 * <p>An input that crashes the planner would do so on every retry, so it is reported as a problem. Only {@link #render} and
 * {@link #readiness} let the exception through, so that the fuzz tests which call them notice it.
 */
public record Planner(PodSettings settings, Set<String> webhookKeys) {

    /** A Station with nothing but the agent's container, for validating a recipe that has no Station. */
    public static final StationSpec PLAIN_STATION = new KubernetesSerialization()
            .unmarshal("agentDefRef: plain\ntemplate: { spec: { containers: [{ name: agent }] } }", StationSpec.class);

    /** A recipe with no settings, for validating a Station whose recipe is not known. */
    public static final Recipe PLAIN_RECIPE = new KubernetesSerialization().unmarshal("prompt: plain", Recipe.class);

    /** The fields that decide where a run's work goes. */
    private static final List<String> DELIVERY_FIELDS =
            List.of("issues", "resources.repos", "delivery", "parameters", "branch", "repo", "targetRepo");

    public Planner(PodSettings settings) {
        this(settings, Set.of());
    }

    /** Returns a planner that lets no run have the secrets of these spawners' webhooks. */
    public Planner beside(Stream<AgentSpawner> spawners) {
        return new Planner(
                settings,
                spawners.flatMap(spawner -> spawner.getSpec().webhookKey().stream())
                        .collect(toSet()));
    }

    /** Runs all four steps. */
    public RunManifests render(RunRequest request) throws Rejection {
        return RunManifests.of(validRun(request));
    }

    /** Runs the first two steps. {@link RunManifests#of} takes the result through the other two. */
    public ResolvedRun validate(RunRequest request) throws Rejection {
        return Rejection.insteadOfCrash(() -> validRun(request));
    }

    /** Validates the run as if its recipe had set this limit itself, which forbids every way to bypass the gateway. */
    public ResolvedRun validateUnderBudget(RunRequest request, double maxCostUsd, String budget) throws Rejection {
        Recipe recipe = request.recipe();
        try {
            return validate(request.withRecipe(recipe.withBudget(new Recipe.Budget(recipe.maxTokens(), maxCostUsd))));
        } catch (Rejection rejection) {
            throw BudgetRules.unmeasured(budget, rejection.explanation());
        }
    }

    public List<Problem> problems(RunRequest request) {
        return problemsOf(problems -> run(request, problems));
    }

    /** The problems of the runs that a spawner would start for issues. */
    public List<Problem> problemsForIssues(RunRequest request) {
        return problemsOf(problems -> issueRun(request, problems));
    }

    /** The problems of a Station whose recipe is not known. It is assumed to run the default model. */
    public List<Problem> problems(StationSpec station) {
        return readinessOnAny(PLAIN_RECIPE, station, List.of()).problems();
    }

    public Readiness readiness(Recipe recipe, StationSpec station) {
        Problems problems = new Problems();
        ResolvedRecipe resolved = recipe(recipe, station, RunOptions.NONE, problems);
        SizeRules.checkWithoutAgent(recipe, resolved, problems);
        return Readiness.of(recipe, problems.toList());
    }

    /**
     * A recipe by itself is ready if it can run on any of these Stations, since a Station reports its own problems.
     * Otherwise it reports the problems that it has on all of them, or failing that, those on the first.
     */
    public Readiness readinessOnAny(Recipe recipe, StationSpec first, List<StationSpec> others) {
        try {
            return Rejection.insteadOfCrash(() -> bestReadiness(recipe, first, others));
        } catch (Rejection crash) {
            return new Readiness(crash.problems(), false);
        }
    }

    private Readiness bestReadiness(Recipe recipe, StationSpec first, List<StationSpec> others) {
        Readiness onFirst = readiness(recipe, first);
        if (onFirst.isReady()) {
            return onFirst;
        }
        List<Readiness> onOthers =
                others.stream().map(other -> readiness(recipe, other)).toList();
        return onOthers.stream().filter(Readiness::isReady).findFirst().orElseGet(() -> {
            Readiness onAll = onOthers.stream().reduce(onFirst, Readiness::sharedWith);
            return onAll.isReady() ? onFirst : onAll;
        });
    }

    /**
     * The repository whose issues a spawner works on. Only a problem with delivery is reported here, such as a parameter
     * that no issue would supply. Any other problem fails the spawner's Agents.
     */
    public ForgeTarget issueTarget(RunRequest request) throws Rejection {
        ResolvedRun run = checkedAt(DELIVERY_FIELDS, problems -> issueRun(request, problems));
        return targetOf(run).orElseThrow();
    }

    /** The repository that gets a run's pull request, even if a missing parameter would now stop that run. */
    public Optional<ForgeTarget> deliveryTarget(RunRequest request) throws Rejection {
        return targetOf(
                checkedAt(List.of("resources.repos", "repo", "targetRepo"), problems -> run(request, problems)));
    }

    /** The repositories that a spawner or a campaign can select. Of the run's own problems, it reports only those with its repository. */
    public RepoScope scope(RunRequest request, RepoSelection selection) throws Rejection {
        Rejection.throwIfAny(
                Stream.concat(SelectionRules.check(selection).stream(), SelectionRules.checkRecipe(request).stream())
                        .toList());
        ResolvedRun run = checkedAt(
                List.of("resources.repos", "delivery.pullRequest.apiUrl", "targetRepo"),
                problems -> run(request, problems));
        return RepoScope.of(targetOf(run).orElseThrow(), request.recipe());
    }

    /** The repositories that a run clones, even if a problem elsewhere would now stop that run. */
    public List<Remote> repos(RunRequest request) throws Rejection {
        ResolvedRun run = checkedAt(List.of("resources.repos", "repo"), problems -> run(request, problems));
        return InitPlans.of(run).remotes();
    }

    private static List<Problem> problemsOf(Function<Problems, ResolvedRun> resolution) {
        Problems problems = new Problems();
        problems.attempt(() -> Rejection.insteadOfCrash(() -> resolution.apply(problems)));
        return problems.toList();
    }

    /** Rejects the run only for a problem at one of these fields. */
    private static ResolvedRun checkedAt(List<String> fields, Function<Problems, ResolvedRun> resolution)
            throws Rejection {
        Problems problems = new Problems();
        ResolvedRun run = Rejection.insteadOfCrash(() -> resolution.apply(problems));
        Rejection.throwIfAny(problems.at(fields));
        return run;
    }

    /** Returns empty for a run without delivery. */
    private Optional<ForgeTarget> targetOf(ResolvedRun run) throws Rejection {
        if (run.delivery() == null) {
            return Optional.empty();
        }
        ForgeTarget target = run.delivery().target();
        WebhookKeyRules.check(target, webhookKeys);
        return Optional.of(target);
    }

    private ResolvedRun validRun(RunRequest request) throws Rejection {
        Problems problems = new Problems();
        ResolvedRun run = run(request, problems);
        Rejection.throwIfAny(problems.toList());
        return run;
    }

    private ResolvedRun issueRun(RunRequest request, Problems problems) {
        if (request.recipe().delivery() == null) {
            problems.add(RunRules.needsDelivery("issues"));
        }
        return run(request.withSampleIssue(), problems);
    }

    private ResolvedRun run(RunRequest request, Problems problems) {
        ResolvedRecipe recipe = recipe(request.recipe(), request.station(), RunOptions.of(request, problems), problems);
        ResolvedRun run = RunResolver.resolve(request, recipe, problems);
        RunRules.check(request, run, problems);
        return run;
    }

    private ResolvedRecipe recipe(Recipe recipe, StationSpec station, RunOptions options, Problems problems) {
        ResolvedStation resolvedStation = StationResolver.resolve(station, settings, problems);
        StationRules.check(resolvedStation, problems);
        ResolvedRecipe resolved = RecipeResolver.resolve(recipe, resolvedStation, settings, options, problems);
        RecipeRules.check(recipe, resolved, options, problems);
        WebhookKeyRules.check(resolved, webhookKeys, problems);
        return resolved;
    }
}
