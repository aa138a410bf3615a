package dev.postern.cli.files;

import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentDefinition;
import dev.postern.crds.AgentSpawner;
import dev.postern.crds.AgentSpec;
import dev.postern.crds.Recipe;
import dev.postern.crds.SpawnerSpec;
import dev.postern.crds.Station;
import dev.postern.crds.StationSpec;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.Catalog;
import dev.postern.planner.resolve.IssueRun;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.validate.CronSchedule;
import dev.postern.planner.validate.Readiness;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Holds objects to the operator's rules. One that refers to something outside the files is checked as far as it goes. */
public final class Linter {
    private static final int MAX_SPAWNER_NAME = 63;

    /** For a Station whose recipe is elsewhere: it asks for nothing that a Station could be at odds with. */
    private static final Recipe ANY_RECIPE = new KubernetesSerialization().unmarshal("prompt: any", Recipe.class);

    private final ManifestFiles files;
    private final PodSettings settings;
    private final Readiness readiness;
    private final List<Problem> problems;

    /** So that a fault shows once, where it is, and not on all that refers to it. */
    private final Set<Object> faulty = Collections.newSetFromMap(new IdentityHashMap<>());

    public Linter(ManifestFiles files, PodSettings settings) {
        this.files = files;
        this.settings = settings;
        this.readiness = new Readiness(settings);
        this.problems = new ArrayList<>(files.problems());
        files.all(AgentDefinition.class).forEach(this::recipe);
        files.all(Station.class).forEach(this::station);
        files.all(Agent.class).forEach(this::agent);
        files.all(AgentSpawner.class).forEach(this::spawner);
    }

    public List<Problem> problems() {
        return problems.stream()
                .sorted(Comparator.comparing(Problem::file).thenComparingInt(Problem::line))
                .toList();
    }

    private void recipe(Manifest<AgentDefinition> manifest) {
        AgentDefinition recipe = manifest.object();
        List<StationSpec> own = catalog(recipe).stationsOf(recipe.getMetadata().getName()).stream()
                .map(Station::getSpec)
                .toList();
        check(manifest, "resources", () -> readiness.checkOnAny(recipe.getSpec(), Readiness.PLAIN, own));
    }

    private void station(Manifest<Station> manifest) {
        StationSpec station = manifest.object().getSpec();
        Recipe recipe = recipe(manifest.object(), station.agentDefRef()).orElse(ANY_RECIPE);
        check(manifest, "agentDefRef", () -> readiness.check(recipe, station));
    }

    private void agent(Manifest<Agent> manifest) {
        AgentSpec spec = manifest.object().getSpec();
        if (spec.redeliver() == null) {
            run(manifest.object(), spec)
                    .ifPresent(run -> check(manifest, "stationRef", () -> RunManifests.render(run, settings)));
        }
    }

    /** The first three are the CRD's rules in CEL. */
    private void spawner(Manifest<AgentSpawner> manifest) {
        SpawnerSpec spec = manifest.object().getSpec();
        SpawnerSpec.Issues issues = spec.issues();
        String schedule = spec.schedule();
        if (requireNonNullElse(manifest.object().getMetadata().getName(), "").length() > MAX_SPAWNER_NAME) {
            problems.add(manifest.problem("metadata.name", "may have " + MAX_SPAWNER_NAME + " characters at most"));
        }
        if (schedule == null && issues == null) {
            problems.add(manifest.problem("spec", "set schedule, issues or both"));
        }
        if (issues != null
                && Stream.of(issues.label(), issues.workingLabel(), issues.blockedLabel())
                                .distinct()
                                .count()
                        < 3) {
            problems.add(manifest.problem("spec.issues", "the three labels must differ"));
        }
        if (schedule != null) {
            check(manifest, "schedule", () -> CronSchedule.parse(schedule));
        }
        run(manifest.object(), AgentSpec.of(spec.stationRef(), spec.parameters()))
                .ifPresent(run -> check(manifest, "stationRef", () -> {
                    if (issues != null) {
                        IssueRun.target(run);
                    }
                    return RunManifests.render(issues == null ? run : IssueRun.sample(run), settings);
                }));
    }

    private Optional<RunRequest> run(HasMetadata from, AgentSpec spec) {
        Optional<Station> named = catalog(from).station(spec.stationRef());
        StationSpec station = named.map(Station::getSpec).orElse(Readiness.PLAIN.forRecipe(spec.stationRef()));
        return recipe(from, station.agentDefRef())
                .filter(_ -> named.filter(faulty::contains).isEmpty())
                .map(recipe -> RunRequest.sample(spec, station, recipe));
    }

    private Optional<Recipe> recipe(HasMetadata from, String name) {
        return catalog(from)
                .recipe(name)
                .filter(recipe -> !faulty.contains(recipe))
                .map(AgentDefinition::getSpec);
    }

    private Catalog catalog(HasMetadata from) {
        return files.catalog(from.getMetadata().getNamespace());
    }

    private void check(Manifest<?> manifest, String reference, Refusal.Rendering<?> check) {
        try {
            Refusal.insteadOfCrash(check);
        } catch (Refusal refusal) {
            faulty.add(manifest.object());
            problems.add(manifest.problem(refusal, reference));
        }
    }
}
