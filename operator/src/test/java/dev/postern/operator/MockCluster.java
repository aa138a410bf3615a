package dev.postern.operator;

import static org.awaitility.Awaitility.with;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.kit.ChartDefaults;
import dev.postern.kit.Yaml;
import dev.postern.operator.ratelimit.RateLimitQueue;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.fabric8.mockwebserver.http.MockResponse;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * The operator's real controllers on fabric8's mock server. No Job gets a pod unless the test creates one.
 *
 * <pre>{@code
 * @AutoClose MockCluster cluster = new MockCluster().startOperator();
 *
 * cluster.create(Agent.class, "run", "spec: { stationRef: absent }");
 * cluster.advance(Duration.ofMinutes(11));
 * assertThat(cluster.get(Agent.class, "run").hasEnded()).isTrue();
 * }</pre>
 *
 * Each method that changes something returns when the operator has nothing left to do. The operator's background calls
 * and its Events are not waited for, so use {@link #eventually} for their effects.
 */
public final class MockCluster implements AutoCloseable {
    public static final String NAMESPACE = "team";
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    static final String OPERATOR_USER_AGENT = "operator-under-test";

    /** Few, so that a test can easily occupy them all. */
    public static final int RECONCILER_THREADS = 4;

    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    /** It would log every request. The field keeps the logger, and with it the level, from being collected. */
    private static final java.util.logging.Logger SERVER_LOG =
            java.util.logging.Logger.getLogger(MockWebServer.class.getName());

    static {
        SERVER_LOG.setLevel(java.util.logging.Level.WARNING);
    }

    private final MockScheduler scheduler = new MockScheduler();
    private final Clock clock = scheduler.withZone(ZoneOffset.UTC);
    private final MockApiServer api = new MockApiServer(clock);
    private final KubernetesMockServer server =
            new KubernetesMockServer(new Context(), new MockWebServer(), new HashMap<>(), api, false);
    private final ExecutorService clientThreads = scheduler.threads(4);
    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final KubernetesClient client;
    private final KubernetesClient operatorClient;
    private final OperatorConfig config;
    private @Nullable NamespaceControllers controllers;

    public MockCluster() {
        this("{}");
    }

    /** @param configPatch a merge patch to the operator's configuration, in YAML */
    public MockCluster(String configPatch) {
        server.init(InetAddress.getLoopbackAddress(), 0);
        client = newClient("test");
        operatorClient = newClient(OPERATOR_USER_AGENT);
        try {
            JsonNode defaults = Yaml.parse("""
                    { namespace: postern, release: postern, watched: [], outputBytes: 65536, pods: %s,
                      history: { enabled: true, succeededMinutes: 60, failedMinutes: 4320 } }
                    """.formatted(ChartDefaults.podSettings()));
            config = OperatorConfig.parse(
                    Yaml.patched(defaults, Yaml.parse(configPatch)).toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private KubernetesClient newClient(String userAgent) {
        ResourceSerialization serialization = new ResourceSerialization();
        serialization.registerKubernetesResource(MockWatches.Bookmark.class);
        return new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder(Config.empty())
                        .withMasterUrl("http://127.0.0.1:" + server.getPort())
                        .withNamespace(NAMESPACE)
                        .withUserAgent(userAgent)
                        .withHttp2Disable(true)
                        .withRequestRetryBackoffLimit(0)
                        .build())
                .withHttpClientFactory(new JdkHttpClientFactory())
                .withKubernetesSerialization(serialization)
                .withTaskExecutor(clientThreads)
                .build();
    }

    /** Starts an operator with empty caches, as a new leader would. */
    public MockCluster startOperator() {
        controllers = new NamespaceControllers(
                operatorClient,
                config,
                new ForgeAccess(operatorClient, config.pods().network()),
                new RateLimitQueue(config.rateLimits(), clock),
                Optional.empty(),
                meters,
                clock,
                sdk -> sdk.withExecutorService(scheduler.threads(RECONCILER_THREADS))
                        .withMetrics(scheduler));
        controllers.start();
        awaitIdle();
        return this;
    }

    public void stopOperator() {
        if (controllers != null) {
            controllers.stop();
            controllers = null;
            scheduler.dropTimers();
        }
    }

    /** Runs the periodic work for the archive now. */
    public void maintainArchive() {
        controllers.maintainArchive();
    }

    /** Runs the periodic cleanup of finished Agents now. */
    public void deleteExpiredAgents() {
        controllers.deleteExpiredAgents();
        awaitIdle();
    }

    /** Its requests are not counted, and its writes do not wait for the operator. */
    public KubernetesClient client() {
        return client;
    }

    OperatorConfig config() {
        return config;
    }

    public Clock clock() {
        return clock;
    }

    public MeterRegistry meters() {
        return meters;
    }

    /** Moves the clock, and runs the reconciles that had asked to be repeated by then. */
    public void advance(Duration duration) {
        scheduler.advance(duration);
        awaitIdle();
    }

    /** Waits until a reconcile has asked to be repeated within this time, which a spawner's does after its poll, and moves the clock that far. */
    public void advanceToTimerWithin(Duration limit) {
        advance(poll().until(
                        scheduler::untilNextTimer,
                        next -> next.filter(wait -> wait.compareTo(limit) <= 0).isPresent())
                .orElseThrow());
    }

    /** @param yaml the object without its kind, name and namespace */
    public <R extends HasMetadata> R create(Class<R> type, String name, String yaml) {
        createWithoutWaiting(type, name, yaml);
        awaitIdle();
        return get(type, name);
    }

    /** It sends the text as it is, so the object may have values that its class cannot hold. */
    public void createWithoutWaiting(Class<? extends HasMetadata> type, String name, String yaml) {
        String apiVersion = HasMetadata.getApiVersion(type);
        JsonNode object = Yaml.patched(
                Yaml.parse("{ apiVersion: %s, kind: %s, metadata: { name: '%s', namespace: %s } }"
                        .formatted(apiVersion, HasMetadata.getKind(type), name, NAMESPACE)),
                Yaml.parse(yaml));
        client.raw(
                "/%s/%s/namespaces/%s/%s"
                        .formatted(
                                apiVersion.contains("/") ? "apis" : "api",
                                apiVersion,
                                object.at("/metadata/namespace").asText(),
                                HasMetadata.getPlural(type)),
                "POST",
                object.toString());
    }

    /** Applies a merge patch. One that has {@code status} goes to a custom resource's status subresource. */
    public <R extends HasMetadata> R patch(Class<R> type, String name, String yaml) {
        JsonNode patch = Yaml.parse(yaml);
        Resource<R> resource = client.resources(type).withName(name);
        (patch.has("status") && CustomResource.class.isAssignableFrom(type) ? resource.subresource("status") : resource)
                .patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
        awaitIdle();
        return get(type, name);
    }

    public void delete(Class<? extends HasMetadata> type, String name) {
        client.resources(type).withName(name).delete();
        awaitIdle();
    }

    /** Null if there is none. */
    public <R extends HasMetadata> R get(Class<R> type, String name) {
        return client.resources(type).withName(name).get();
    }

    public <R extends HasMetadata> List<R> list(Class<R> type) {
        return client.resources(type).list().getItems();
    }

    /** The operator's requests since {@link #resetCounts} that match, each as "GET /api/v1/namespaces/team/pods/x". */
    public List<String> requests(String regex) {
        return api.requests.stream()
                .filter(Pattern.compile(regex).asMatchPredicate())
                .toList();
    }

    /** The reconciles since {@link #resetCounts} that match, in the order in which they began, each as "Agent/name". */
    public List<String> reconciles(String regex) {
        return scheduler.reconciles().stream()
                .filter(Pattern.compile(regex).asMatchPredicate())
                .toList();
    }

    public void resetCounts() {
        api.requests.clear();
        scheduler.reconciles().clear();
    }

    /** Answers the operator's requests that match with this response, until {@link #respondNormally}. */
    public void respond(String requestRegex, Supplier<MockResponse> response) {
        api.overrides.put(requestRegex, response);
    }

    public void respond(String requestRegex, String body) {
        respond(requestRegex, () -> new MockResponse().setResponseCode(200).setBody(body));
    }

    /** Answers the operator's requests that match with an error, until {@link #respondNormally}. */
    public void reject(String requestRegex, int code, String message) {
        respond(requestRegex, () -> MockApiServer.failure(code, "Rejected", message));
    }

    /** The same, but so many of those requests are still served. */
    public void rejectAfter(int served, String requestRegex, int code, String message) {
        AtomicInteger left = new AtomicInteger(served);
        respond(
                requestRegex,
                () -> left.getAndDecrement() > 0 ? null : MockApiServer.failure(code, "Rejected", message));
    }

    /** From now on, the watches deliver no changes of this kind, so the operator's cache of it goes stale. */
    public void dropWatchEvents(Class<? extends HasMetadata> type) {
        api.watches.drop(HasMetadata.getKind(type));
    }

    /** The watches deliver later changes of this kind again. Those that were dropped stay lost. */
    public void resumeWatchEvents(Class<? extends HasMetadata> type) {
        api.watches.resume(HasMetadata.getKind(type));
    }

    public void respondNormally() {
        api.overrides.clear();
    }

    /** Returns once every change has reached the operator, and no reconcile is running or queued. */
    public void awaitIdle() {
        poll().until(() -> {
            if (!scheduler.isIdle()) {
                return false;
            }
            int changes = api.watches.changeCount();
            api.watches.delivered().get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            poll().until(scheduler::isIdle);
            return changes == api.watches.changeCount();
        });
    }

    /** Repeats the assertion until it holds. */
    public void eventually(ThrowingRunnable assertion) {
        poll().untilAsserted(assertion);
        awaitIdle();
    }

    private static org.awaitility.core.ConditionFactory poll() {
        return with().pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(TIMEOUT);
    }

    @Override
    public void close() {
        stopOperator();
        operatorClient.close();
        client.close();
        server.destroy();
        api.watches.close();
        clientThreads.shutdownNow();
    }
}
