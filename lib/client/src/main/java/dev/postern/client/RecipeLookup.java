package dev.postern.client;

import dev.postern.common.RunFailure;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.planner.Planner;
import dev.postern.planner.field.ArchiveGrant;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.Catalog;
import dev.postern.planner.request.ReferenceResolver;
import dev.postern.planner.request.RunRequest;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;

/** Finds the recipe and the Station that a run in a namespace would use, with the same code as the operator. */
public record RecipeLookup(Catalog catalog, OperatorConfig settings, String namespace) {
    /** The field of a rejection for a Station or a recipe that is missing or cannot be used. */
    public static final String STATION_REF = "stationRef";

    public RunRequest resolve(AgentSpec spec) throws RunFailure {
        try {
            return resolve(RunRequest.sample(spec));
        } catch (Rejection e) {
            throw new RunFailure("in the namespace " + namespace + ", " + e.explanation());
        }
    }

    /** Resolves an Agent that has not been created. This sets its namespace and its creation time. */
    public RunRequest resolve(Agent agent) throws Rejection {
        // The operator waits briefly for a new recipe's Station. A time in the future skips that wait, even if the
        // local clock is behind.
        Instant future = Instant.now().plus(Duration.ofDays(1));

        agent.getMetadata().setNamespace(namespace);
        agent.getMetadata().setCreationTimestamp(future.toString());
        return switch (new ReferenceResolver(catalog, settings.defaultStation(), future).resolve(agent)) {
            case ReferenceResolver.Found(RunRequest run) -> run;
            case ReferenceResolver.Unresolved unresolved ->
                throw new Rejection(unresolved.reason(), STATION_REF, unresolved.message());
        };
    }

    public Planner planner() {
        return new Planner(settings.pods());
    }

    public Job render(RunRequest run) throws Rejection {
        // Only the operator knows the archive's real address and key.
        ArchiveGrant sample =
                settings.archive() == null ? null : new ArchiveGrant(URI.create("http://archive.invalid"), "sample");
        return RunManifests.of(planner().validate(run).withArchive(sample)).job();
    }
}
