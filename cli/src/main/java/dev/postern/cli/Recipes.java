package dev.postern.cli;

import dev.postern.crds.Agent;
import dev.postern.crds.AgentSpec;
import dev.postern.operator.OperatorConfig;
import dev.postern.operator.agent.Catalog;
import dev.postern.operator.agent.Resolver;
import dev.postern.operator.agent.Verdict;
import dev.postern.operator.render.Manifests;
import dev.postern.operator.render.Placeholders;
import dev.postern.operator.render.Refusal;
import dev.postern.operator.render.Run;
import dev.postern.protocol.RunFailure;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Finds what a run in a namespace would use, by the operator's own rules. */
record Recipes(Catalog catalog, OperatorConfig settings, String namespace) {
    /** The Station of this name, or else those of the recipe, or else the name itself, for the default Station. */
    List<String> stationsFor(String name) {
        List<String> own = catalog.stationsOf(name).stream()
                .map(station -> station.getMetadata().getName())
                .toList();
        return own.isEmpty() || catalog.station(name).isPresent() ? List.of(name) : own;
    }

    /** A recipe that has one Station, of another name, runs there. */
    Run resolve(String name, Parameters parameters) throws RunFailure {
        List<String> stations = stationsFor(name);
        if (stations.size() > 1) {
            throw new RunFailure(
                    "the recipe " + name + " has several Stations: name one of " + String.join(", ", stations));
        }
        return resolve(parameters.over(AgentSpec.of(stations.getFirst())));
    }

    Run resolve(AgentSpec spec) throws RunFailure {
        // Late enough for no recipe to be new, whatever this machine's clock says.
        Instant later = Instant.now().plus(Duration.ofDays(1));
        Agent agent = Run.sample(spec);
        agent.getMetadata().setNamespace(namespace);
        agent.getMetadata().setCreationTimestamp(later.toString());
        return switch (new Resolver(catalog, settings.defaultStation(), later).resolve(agent)) {
            case Resolver.Found(Run run) -> run;
            case Resolver.Missing(Verdict verdict) ->
                throw new RunFailure("in the namespace " + namespace + ", " + verdict.message());
        };
    }

    Job render(Run run) throws RunFailure {
        try {
            return Manifests.render(run, settings.pods()).job();
        } catch (Refusal refusal) {
            throw failure(refusal);
        }
    }

    /** Without any parameter this is a look at the recipe, and not at one run of it. */
    Job render(String name, Parameters parameters) throws RunFailure {
        Run run = resolve(name, parameters);
        return render(run.agent().getSpec().parameters().isEmpty() ? Placeholders.withSamples(run) : run);
    }

    static RunFailure failure(Refusal refusal) {
        return new RunFailure(refusal.field() + ": " + refusal.explanation());
    }
}
