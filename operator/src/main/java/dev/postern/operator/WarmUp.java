package dev.postern.operator;

import dev.postern.client.OperatorConfig;
import dev.postern.crds.Api;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.definition.AgentDefinition;
import dev.postern.crds.station.Station;
import dev.postern.operator.agent.diagnosis.PodState;
import dev.postern.operator.agent.diagnosis.RunState;
import dev.postern.operator.agent.status.StatusFactory;
import dev.postern.operator.cache.CachedFields;
import dev.postern.operator.reconcile.KubernetesEvents;
import dev.postern.planner.Planner;
import dev.postern.planner.pod.RunManifests;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Clock;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a made-up Agent through the steps of a launch before the operator reports that it has started. The JVM would
 * otherwise load and compile that code while the first real Agents wait. It writes nothing to the cluster.
 */
record WarmUp(KubernetesClient client, OperatorConfig config) {
    private static final Logger LOG = LoggerFactory.getLogger(WarmUp.class);
    private static final int ROUNDS = 100;

    /** On a busy node, being a little slow at first is better than starting late. */
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    private static final String METADATA = """
            "metadata": {
              "name": "warm-up", "namespace": "warm-up", "uid": "warm-up", "resourceVersion": "1", "generation": 1,
              "creationTimestamp": "2026-01-01T00:00:00Z", "managedFields": [{"manager": "warm-up", "fieldsV1": {"f:spec": {}}}]
            }""";

    private static final String AGENT = object("Agent", """
            {"stationRef": "warm-up", "parameters": {"ticket": "1"}}""");

    private static final String STATION = object("Station", """
            {"agentDefRef": "warm-up", "template": {"spec": {"containers": [{"name": "agent"}]}}}""");

    private static final String RECIPE = object("AgentDefinition", """
            {"prompt": "Fix {ticket}.",
             "resources": {"repos": [{"name": "app", "url": "https://github.com/example/app", "token_secret": "TOKEN"}]},
             "delivery": {"pullRequest": {"base": "main", "titleTemplate": "Fix {ticket}"}}}""");

    /** A failure is only logged, since the operator works without the warm-up. */
    void run() {
        long deadline = System.nanoTime() + TIME_LIMIT.toNanos();
        try {
            for (int round = 0; round < ROUNDS && System.nanoTime() < deadline; round++) {
                rehearseLaunch();
                // The Lease is the one object that the operator may read whichever namespaces it watches.
                client.resources(Lease.class)
                        .inNamespace(config.namespace())
                        .withName(config.release())
                        .get();
            }
        } catch (Rejection | RuntimeException e) {
            LOG.warn("Skipped the warm-up, so the first Agents will start more slowly", e);
        }
    }

    /** Returns the Agent as the cache would hold it after the launch. */
    Agent rehearseLaunch() throws Rejection {
        KubernetesSerialization json = client.getKubernetesSerialization();
        Agent agent = CachedFields.agent(watched(AGENT, Agent.class));
        RunManifests manifests = new Planner(config.pods())
                .render(new RunRequest(
                        agent,
                        agent.getSpec().stationRef(),
                        json.unmarshal(STATION, Station.class).getSpec(),
                        json.unmarshal(RECIPE, AgentDefinition.class).getSpec(),
                        null,
                        null));
        json.clone(manifests.plan());
        Job job = CachedFields.job(watched(json.asJson(json.clone(manifests.job())), Job.class));
        Pod pod = new PodBuilder()
                .withMetadata(manifests.job().getMetadata())
                .withSpec(manifests.job().getSpec().getTemplate().getSpec())
                .build();
        PodState podState = new PodState(CachedFields.pod(watched(json.asJson(pod), Pod.class)), false);
        Clock clock = Clock.systemUTC();
        RunState state = new RunState.Waiting(Reason.POD_NOT_SCHEDULED, "warm-up", null);
        agent.setStatus(new StatusFactory(clock).next(agent, job, podState, state));
        json.clone(
                KubernetesEvents.about(agent, "warm-up", "Normal", state.reason(), state.message(), clock.instant()));
        return CachedFields.agent(watched(json.asJson(agent), Agent.class));
    }

    private <R> R watched(String object, Class<R> type) {
        String event = "{\"type\": \"ADDED\", \"object\": " + object + "}";
        return type.cast(client.getKubernetesSerialization()
                .unmarshal(event, WatchEvent.class)
                .getObject());
    }

    private static String object(String kind, String spec) {
        return "{\"apiVersion\": \"%s/%s\", \"kind\": \"%s\", %s, \"spec\": %s}"
                .formatted(Api.GROUP, Api.VERSION, kind, METADATA, spec);
    }
}
