package dev.postern.e2e;

import static java.util.Objects.requireNonNull;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.kit.Command;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** The cluster of {@code dev/up}, in which the chart is installed. Its namespace enforces {@code restricted}. */
final class Cluster {
    static final String NAMESPACE = "ai-agents";
    static final String ADDRESS = requiredVariable("NODE_ADDRESS");
    static final String AGENT_IMAGE = requiredVariable("AGENT_IMAGE");
    static final KubernetesClient CLIENT = new KubernetesClientBuilder().build();

    static {
        sh("kubectl label --overwrite namespace " + NAMESPACE + " pod-security.kubernetes.io/enforce=restricted");
    }

    private Cluster() {}

    static String requiredVariable(String name) {
        return requireNonNull(
                System.getenv(name), name + " is not set: there is no cluster, so run these tests with `make e2e`");
    }

    /** Runs a Bash script in the project's root, with kubectl and helm on the PATH. */
    static String sh(String script) {
        return Command.sh(Path.of("."), script);
    }

    /** Waits for the operator pod that holds the leader lease, and returns it. */
    static Pod leader() {
        return await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .until(
                        () -> CLIENT.pods()
                                .withName(CLIENT.leases()
                                        .withName("postern")
                                        .require()
                                        .getSpec()
                                        .getHolderIdentity())
                                .require(),
                        pod -> !pod.isMarkedForDeletion());
    }

    /** Scales the operator to zero, runs the task, and scales it up again. */
    static void withOperatorDown(Runnable task) {
        sh(
                "kubectl scale deployment postern --replicas 0; kubectl wait --for delete pod --selector app.kubernetes.io/name=postern --timeout 1m");
        try {
            task.run();
        } finally {
            sh("kubectl scale deployment postern --replicas 2; kubectl rollout status deployment postern");
        }
    }

    static String installChart(String arguments) {
        return sh(
                "helm upgrade --install postern charts/postern --values dev/values.yaml --reset-values --force-conflicts --wait --timeout 2m "
                        + arguments);
    }

    static String stationImage(String name) {
        return AGENT_IMAGE.replace("postern-agent", "station-" + name);
    }

    /** Creates a custom resource. An unknown field is an error, as it is with kubectl. */
    static void create(String kind, String name, JsonNode spec) {
        create(NAMESPACE, kind, name, spec);
    }

    static void create(String namespace, String kind, String name, JsonNode spec) {
        String manifest = Yaml.quote(Map.of(
                "apiVersion",
                "agents.re-cinq.com/v1beta1",
                "kind",
                kind,
                "metadata",
                Map.of("name", name),
                "spec",
                spec));
        CLIENT.raw(
                "/apis/agents.re-cinq.com/v1beta1/namespaces/" + namespace + "/" + kind.toLowerCase(Locale.ROOT)
                        + "s?fieldValidation=Strict",
                "POST",
                manifest);
    }

    /** Stores the value in {@code agent-secrets} under a new key, and returns that key. */
    static String addSecretKey(String value) {
        String key = "key-" + UUID.randomUUID() + ".txt";
        CLIENT.secrets()
                .withName("agent-secrets")
                .patch(PatchContext.of(PatchType.JSON_MERGE), Yaml.quote(Map.of("stringData", Map.of(key, value))));
        return key;
    }
}
