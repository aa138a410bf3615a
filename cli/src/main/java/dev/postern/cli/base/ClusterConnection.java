package dev.postern.cli.base;

import static java.util.Objects.requireNonNullElse;

import dev.postern.cli.chart.Chart;
import dev.postern.cli.output.SuggestedCommands;
import dev.postern.cli.output.UsageFailure;
import dev.postern.client.ClusterCatalog;
import dev.postern.client.Installation;
import dev.postern.client.OperatorConfig;
import dev.postern.client.RecipeLookup;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.client.archive.CatalogWithArchive;
import dev.postern.client.archive.ServiceProxy;
import dev.postern.client.runs.RunClient;
import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.campaign.AgentCampaign;
import dev.postern.planner.request.Catalog;
import dev.postern.protocol.archive.RunRecord;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags that select a cluster, a user and a namespace, as in kubectl. It connects only when a command needs the cluster. */
public final class ClusterConnection {
    private static final int MAX_RETRIES = 3;

    @CommandLine.Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The kubeconfig file to use.")
    private @Nullable Path kubeconfig;

    @CommandLine.Option(
            names = "--context",
            paramLabel = "NAME",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The kubeconfig context to use.")
    private @Nullable String context;

    @CommandLine.Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The namespace to use. By default, it is the context's.")
    private @Nullable String namespace;

    @CommandLine.Option(
            names = "--as",
            paramLabel = "USER",
            scope = CommandLine.ScopeType.INHERIT,
            description = "The user or ServiceAccount to impersonate.")
    private @Nullable String impersonatedUser;

    private final Set<String> impersonatedGroups = new LinkedHashSet<>();

    private @Nullable KubernetesClient client;
    private @Nullable Installation installation;
    private @Nullable ArchiveReader archive;

    /** With a field, picocli would replace the groups that precede a command's name with those that follow it. */
    @CommandLine.Option(
            names = "--as-group",
            paramLabel = "GROUP",
            scope = CommandLine.ScopeType.INHERIT,
            description = "A group of the impersonated user. Repeat the flag for several groups.")
    void addImpersonatedGroups(List<String> groups) {
        impersonatedGroups.addAll(groups);
    }

    public KubernetesClient client() throws RunFailure {
        if (client == null) {
            client = new KubernetesClientBuilder()
                    .withConfig(config())
                    .withKubernetesSerialization(new ResourceSerialization())
                    .build();
        }
        return client;
    }

    private Config config() throws RunFailure {
        if (kubeconfig != null) {
            if (!Files.isReadable(kubeconfig)) {
                throw new RunFailure("the kubeconfig file " + kubeconfig + " does not exist or cannot be read");
            }
            System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig.toString());
        }
        Config config = Config.autoConfigure(context);
        // The client silently uses the current context in place of one that does not exist.
        if (context != null
                && (config.getCurrentContext() == null
                        || !context.equals(config.getCurrentContext().getName()))) {
            throw new RunFailure("the kubeconfig has no context " + context
                    + ". List its contexts with: kubectl config get-contexts");
        }
        if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
            throw new RunFailure(
                    "no kubeconfig with a current context was found. Set KUBECONFIG, or pass --kubeconfig or --context");
        }
        config.setNamespace(requireNonNullElse(namespace, requireNonNullElse(config.getNamespace(), "default")));
        config.setUserAgent("kubectl-agent/" + Chart.version());
        config.setRequestRetryBackoffLimit(MAX_RETRIES);
        impersonate(config);
        return config;
    }

    private void impersonate(Config config) throws UsageFailure {
        if (impersonatedUser != null && !impersonatedUser.isEmpty()) {
            config.setImpersonateUsername(impersonatedUser);
            config.setImpersonateGroups(impersonatedGroups.toArray(String[]::new));
        } else if (!impersonatedGroups.isEmpty()) {
            // The client would ignore the groups, and act with the user's own rights.
            throw new UsageFailure("--as-group needs --as");
        }
    }

    public String namespace() throws RunFailure {
        return client().getNamespace();
    }

    /** As with kubectl apply, the namespace that a file names is used, and a flag may not contradict it. */
    public void useNamespaceOf(HasMetadata object) throws RunFailure {
        String named = object.getMetadata().getNamespace();
        if (named == null || named.equals(namespace())) {
            return;
        }
        if (namespace != null) {
            throw new RunFailure(
                    "the " + object.getKind() + " is in the namespace " + named + ", but -n names " + namespace);
        }
        namespace = named;
        client().close();
        client = null;
        installation = null;
        archive = null;
    }

    public Optional<String> namespaceFlag() {
        return Optional.ofNullable(namespace);
    }

    public SuggestedCommands suggest() {
        List<String> flags = new ArrayList<>();
        if (kubeconfig != null) {
            flags.addAll(List.of("--kubeconfig", kubeconfig.toString()));
        }
        if (context != null) {
            flags.addAll(List.of("--context", context));
        }
        if (impersonatedUser != null) {
            flags.addAll(List.of("--as", impersonatedUser));
        }
        impersonatedGroups.forEach(group -> flags.addAll(List.of("--as-group", group)));
        if (namespace != null) {
            flags.addAll(List.of("-n", namespace));
        }
        return new SuggestedCommands(flags);
    }

    public RunClient runs() throws RunFailure {
        return new RunClient(client());
    }

    /** Also accepts a name as kubectl prints it, such as {@code agent/fix-x7k2p}. */
    public Agent agent(String argument) throws RunFailure {
        String name = nameIn(argument);
        Optional<Agent> agent = runs().find(namespace(), name);
        if (agent.isEmpty()) {
            throw new RunFailure("there is no Agent " + name + " in the namespace " + namespace()
                    + ". List the Agents with: " + suggest().plugin("list"));
        }
        return agent.get();
    }

    /** Finds an Agent in the cluster, or else in the archive if it has been deleted. */
    public Agent agentOrArchived(String argument) throws RunFailure {
        String missing = "there is no Agent " + nameIn(argument) + " in the namespace " + namespace();
        try {
            Optional<Agent> agent = catalog().agent(nameIn(argument));
            if (agent.isEmpty()) {
                throw new RunFailure(missing + " or in its archive. List the runs with: "
                        + suggest().plugin("list", "--archived"));
            }
            return agent.get();
        } catch (ArchiveReader.Unavailable e) {
            throw new RunFailure(
                    missing + ". List the Agents with: " + suggest().plugin("list")
                            + "\nIf it has been deleted, only the archive has its record, but " + e.getMessage());
        }
    }

    /** Also accepts a name as kubectl prints it. */
    public AgentCampaign campaign(String argument) throws RunFailure {
        String name = argument.replaceFirst("^(acp|agentcampaigns?)(\\.[^/]+)?/", "");
        AgentCampaign campaign =
                client().resources(AgentCampaign.class).withName(name).get();
        if (campaign == null) {
            throw notFound("AgentCampaign " + name, AgentCampaign.class);
        }
        return campaign;
    }

    /** Returns an error that names the objects of this kind that do exist. */
    public RunFailure notFound(String what, Class<? extends HasMetadata> kind) throws RunFailure {
        List<String> others = namesOf(kind);
        return new RunFailure("there is no " + what + " in the namespace " + namespace()
                + (others.isEmpty() ? "" : ", which has " + Text.shortList(others)));
    }

    public RunRecord record(String argument) throws RunFailure {
        String name = nameIn(argument);
        Optional<RunRecord> record = archive().find(name);
        Optional<String> recordedUid = record.map(found -> found.summary().uid());
        Optional<String> liveUid = uidOfAgent(name);
        if (liveUid.isPresent() && !liveUid.equals(recordedUid)) {
            throw new RunFailure("the Agent " + name + " has no record yet. It gets one when its run starts"
                    + recordedUid
                            .map(uid -> ". An earlier run of that name has the uid " + uid)
                            .orElse(""));
        }
        if (record.isEmpty()) {
            throw new RunFailure("the archive has no run " + name + " of the namespace " + namespace()
                    + ". List its runs with: " + suggest().plugin("list", "--archived"));
        }
        return record.get();
    }

    /** Returns empty also if the user may read only the archive. */
    private Optional<String> uidOfAgent(String name) throws RunFailure {
        try {
            return runs().find(namespace(), name)
                    .map(agent -> agent.getMetadata().getUid());
        } catch (KubernetesClientException _) {
            return Optional.empty();
        }
    }

    /** Removes a prefix such as {@code agent/}. What remains is a name, or a uid that only the archive can resolve. */
    public static String nameIn(String argument) {
        return argument.replaceFirst("^(agt|agents?)(\\.[^/]+)?/", "");
    }

    public ArchiveReader archive() throws RunFailure {
        if (archive == null) {
            archive = new ArchiveReader(new ServiceProxy(client(), namespace()));
        }
        return archive;
    }

    public Catalog catalog() throws RunFailure {
        return new CatalogWithArchive(new ClusterCatalog(client(), namespace()), archive());
    }

    /** Returns empty if the API server does not say who the user is. */
    public Optional<String> userName() throws RunFailure {
        try {
            return Optional.ofNullable(Json.parseObject(client().raw(
                                    "/apis/authentication.k8s.io/v1/selfsubjectreviews",
                                    "POST",
                                    Map.of("apiVersion", "authentication.k8s.io/v1", "kind", "SelfSubjectReview")))
                    .at("/status/userInfo/username")
                    .textValue());
        } catch (KubernetesClientException _) {
            return Optional.empty();
        }
    }

    public List<String> namesOf(Class<? extends HasMetadata> kind) throws RunFailure {
        return client().resources(kind).list().getItems().stream()
                .map(object -> object.getMetadata().getName())
                .toList();
    }

    public Installation installation() throws RunFailure {
        if (installation == null) {
            installation = Installation.find(client(), namespace(), Chart.version());
        }
        return installation;
    }

    /** Uses the settings of the installed release, or the chart's defaults if the release cannot be found. */
    public RecipeLookup recipes() throws RunFailure {
        OperatorConfig settings =
                installation() instanceof Installation.Found found ? found.config() : Chart.defaults();
        return new RecipeLookup(catalog(), settings, namespace());
    }
}
