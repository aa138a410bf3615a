package dev.postern.client.runs;

import dev.postern.client.ClusterCatalog;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.protocol.event.KeptFile;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Listable;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Agents of a cluster. Each method asks the API server, and throws the client's exception if that fails. */
public final class RunClient {
    private static final long PAGE_SIZE = 200;

    private final KubernetesClient client;

    /** The client must use {@link dev.postern.client.serialization.ResourceSerialization}. */
    public RunClient(KubernetesClient client) {
        this.client = client;
    }

    public Optional<Agent> find(String namespace, String name) {
        return new ClusterCatalog(client, namespace).agent(name);
    }

    /** Returns the oldest first. */
    public List<Agent> list(String namespace, @Nullable String labelSelector) {
        return readAllPages(client.resources(Agent.class).inNamespace(namespace), labelSelector);
    }

    /** Returns the oldest first. */
    public List<Agent> listInAllNamespaces(@Nullable String labelSelector) {
        return readAllPages(client.resources(Agent.class).inAnyNamespace(), labelSelector);
    }

    private static List<Agent> readAllPages(
            Listable<KubernetesResourceList<Agent>> source, @Nullable String labelSelector) {
        List<Agent> agents = new ArrayList<>();
        String continueToken = null;
        do {
            KubernetesResourceList<Agent> page = source.list(new ListOptionsBuilder()
                    .withLimit(PAGE_SIZE)
                    .withContinue(continueToken)
                    .withLabelSelector(labelSelector)
                    .build());
            agents.addAll(page.getItems());
            continueToken = page.getMetadata().getContinue();
        } while (continueToken != null && !continueToken.isEmpty());
        agents.sort(Comparator.comparing(agent -> agent.getMetadata().getCreationTimestamp()));
        return agents;
    }

    public Agent create(Agent agent) {
        return client.resource(agent).create();
    }

    public void cancel(Agent agent) {
        client.resource(agent).patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\":{\"cancel\":true}}");
    }

    public boolean hasPod(Agent agent) {
        return RunPod.read(client, agent).exists();
    }

    /** Returns the git bundle of a run's kept work, or empty if the run has none or its Secret was deleted. */
    public Optional<byte[]> keptWorkBundle(Agent agent) {
        return Optional.ofNullable(agent.getStatus().delivery())
                .map(DeliveryStatus::undelivered)
                .map(DeliveryStatus.Undelivered::secret)
                .map(name -> client.secrets()
                        .inNamespace(agent.getMetadata().getNamespace())
                        .withName(name)
                        .get())
                .map(secret -> secret.getData().get(KeptFile.BUNDLE.key()))
                .map(Base64.getDecoder()::decode);
    }
}
