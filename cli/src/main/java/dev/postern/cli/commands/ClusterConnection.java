package dev.postern.cli.commands;

import static java.util.Objects.requireNonNullElse;

import dev.postern.cli.chart.Chart;
import dev.postern.client.ClusterCatalog;
import dev.postern.client.OperatorConfig;
import dev.postern.client.RecipeLookup;
import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.common.RunFailure;
import dev.postern.crds.Agent;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FilterWatchListDeletable;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The cluster, as kubectl's own flags name it. Nothing connects until a command asks. */
public final class ClusterConnection {
    @CommandLine.Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The kubeconfig to use.")
    private @Nullable Path kubeconfig;

    @CommandLine.Option(
            names = "--context",
            paramLabel = "NAME",
            scope = CommandLine.ScopeType.INHERIT,
            description = "Its context to use.")
    private @Nullable String context;

    @CommandLine.Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The namespace.")
    private @Nullable String namespace;

    private @Nullable KubernetesClient client;

    private @Nullable List<OperatorConfig> installs;

    public KubernetesClient client() throws RunFailure {
        if (client == null) {
            client = new KubernetesClientBuilder()
                    .withConfig(config())
                    .withKubernetesSerialization(new ResourceSerialization())
                    .build();
        }
        return client;
    }

    private io.fabric8.kubernetes.client.Config config() throws RunFailure {
        if (kubeconfig != null) {
            if (!Files.isReadable(kubeconfig)) {
                throw new RunFailure("the kubeconfig " + kubeconfig + " cannot be read");
            }
            System.setProperty(io.fabric8.kubernetes.client.Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig.toString());
        }
        var config = io.fabric8.kubernetes.client.Config.autoConfigure(context);
        // The client would quietly take the current context in place of one that does not exist.
        if (context != null
                && (config.getCurrentContext() == null
                        || !context.equals(config.getCurrentContext().getName()))) {
            throw new RunFailure("the kubeconfig has no context " + context);
        }
        if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            throw new RunFailure(
                    "there is no kubeconfig with a current context: set KUBECONFIG, or pass --kubeconfig or --context");
        }
        config.setNamespace(requireNonNullElse(namespace, requireNonNullElse(config.getNamespace(), "default")));
        config.setRequestRetryBackoffLimit(3);
        return config;
    }

    public String namespace() throws RunFailure {
        return client().getNamespace();
    }

    Optional<String> namedNamespace() {
        return Optional.ofNullable(namespace);
    }

    public RecipeLookup recipes() throws RunFailure {
        return new RecipeLookup(new ClusterCatalog(client(), namespace()), settings(), namespace());
    }

    /** Takes a name as kubectl prints it, too. */
    Agent agent(String name) throws RunFailure {
        String bare = name.replaceFirst("^(agt|agents?)(\\.[^/]+)?/", "");
        String where = namespace();
        return new ClusterCatalog(client(), where)
                .agent(bare)
                .orElseThrow(() -> new RunFailure("there is no Agent " + bare + " in the namespace " + where));
    }

    /** The release of this version that serves this namespace. Empty if there is none, or if the user may not look. */
    Optional<OperatorConfig> install() throws RunFailure {
        if (installs == null) {
            installs = configs(client().configMaps().inAnyNamespace());
            installs = installs.isEmpty() ? configs(client().configMaps()) : installs;
        }
        String ours = namespace();
        return installs.stream()
                .filter(config -> config.watched().isEmpty() || config.watched().contains(ours))
                .findFirst();
    }

    private static List<OperatorConfig> configs(
            FilterWatchListDeletable<ConfigMap, ConfigMapList, Resource<ConfigMap>> maps) {
        try {
            return maps
                    .withLabels(
                            Map.of("app.kubernetes.io/name", "postern", "app.kubernetes.io/version", Chart.version()))
                    .list()
                    .getItems()
                    .stream()
                    .flatMap(map -> Stream.ofNullable(map.getData().get(OperatorConfig.FILE)))
                    .flatMap(ClusterConnection::readable)
                    .toList();
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
                return List.of();
            }
            throw e;
        }
    }

    /** Anyone can give a ConfigMap these labels. */
    private static Stream<OperatorConfig> readable(String yaml) {
        try {
            return Stream.ofNullable(OperatorConfig.parse(yaml))
                    .filter(config -> config.watched() != null && config.pods() != null);
        } catch (RuntimeException | StackOverflowError _) {
            return Stream.empty();
        }
    }

    /** Those of the release, or the chart's defaults. */
    public OperatorConfig settings() throws RunFailure {
        return install().orElseGet(Chart::defaults);
    }
}
