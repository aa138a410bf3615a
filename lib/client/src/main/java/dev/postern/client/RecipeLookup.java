package dev.postern.client;

import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpec;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.Catalog;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.planner.resolve.Resolver;
import dev.postern.planner.resolve.RunRequest;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Finds what a run in a namespace would use, by the operator's own rules. */
public record RecipeLookup(Catalog catalog, OperatorConfig settings, String namespace) {
    /** The Station of this name, or else those of the recipe, or else the name itself, for the default Station. */
    public List<String> stationsFor(String name) {
        List<String> own = catalog.stationsOf(name).stream()
                .map(station -> station.getMetadata().getName())
                .toList();
        return own.isEmpty() || catalog.station(name).isPresent() ? List.of(name) : own;
    }

    /** A recipe that has one Station, of another name, runs there. */
    public String onlyStationFor(String name) throws RunFailure {
        List<String> stations = stationsFor(name);
        if (stations.size() > 1) {
            throw new RunFailure(
                    "the recipe " + name + " has several Stations: name one of " + String.join(", ", stations));
        }
        return stations.getFirst();
    }

    public RunRequest resolve(AgentSpec spec) throws RunFailure {
        // Late enough for no recipe to be new, whatever this machine's clock says.
        Instant later = Instant.now().plus(Duration.ofDays(1));
        Agent agent = RunRequest.sample(spec);
        agent.getMetadata().setNamespace(namespace);
        agent.getMetadata().setCreationTimestamp(later.toString());
        return switch (new Resolver(catalog, settings.defaultStation(), later).resolve(agent)) {
            case Resolver.Found(RunRequest run) -> run;
            case Resolver.Unresolved unresolved ->
                throw new RunFailure("in the namespace " + namespace + ", " + unresolved.message());
        };
    }

    public Job render(RunRequest run) throws RunFailure {
        try {
            return RunManifests.render(run, settings.pods()).job();
        } catch (Refusal refusal) {
            throw failure(refusal);
        }
    }

    /** Without any parameter this is a look at the recipe, and not at one run of it. */
    public Job preview(AgentSpec spec) throws RunFailure {
        RunRequest run = resolve(spec);
        return render(run.agent().getSpec().parameters().isEmpty() ? Placeholders.withSamples(run) : run);
    }

    public static RunFailure failure(Refusal refusal) {
        return new RunFailure(refusal.field() + ": " + refusal.explanation());
    }
}
