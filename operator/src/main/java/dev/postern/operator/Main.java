package dev.postern.operator;

import com.sun.net.httpserver.HttpServer;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import dev.postern.client.ForgeAccess;
import dev.postern.client.OperatorConfig;
import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.common.net.JdkNetworking;
import dev.postern.operator.ratelimit.RateLimitQueue;
import dev.postern.operator.webhook.WakeRelay;
import dev.postern.operator.webhook.WebhookHandler;
import dev.postern.operator.webhook.WebhookSecrets;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs the operator with the configuration file that the chart mounts. */
public final class Main {
    private static final Logger LOG = LoggerFactory.getLogger(Main.class);
    private static final int HEALTH_AND_METRICS_PORT = 8080;
    private static final int WEBHOOK_PORT = 8081;
    private static final int RECONCILER_THREADS = 16;

    private static final RetryPolicy<Object> UNTIL_STARTED = RetryPolicy.builder()
            .withMaxRetries(-1)
            .withBackoff(Duration.ofSeconds(1), Duration.ofMinutes(1))
            .onFailedAttempt(attempt ->
                    LOG.error("Could not start the controllers, and will try again", attempt.getLastException()))
            .build();

    private Main() {}

    public static void main(String[] args) throws IOException {
        JdkNetworking.configure();
        configureHttpServers();
        OperatorConfig config = OperatorConfig.parse(Files.readString(Path.of(args[0])));
        KubernetesClient client = new KubernetesClientBuilder()
                .withHttpClientFactory(new ChaChaFirstHttpClientFactory())
                .withKubernetesSerialization(new ResourceSerialization())
                .build();
        PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        ForgeAccess forges = new ForgeAccess(client, config.pods().network());
        RateLimitQueue rateLimits = new RateLimitQueue(config.rateLimits(), Clock.systemUTC());
        List<Optional<String>> namespaces = config.watched().isEmpty()
                ? List.of(Optional.empty())
                : config.watched().stream().map(Optional::of).toList();
        Map<Optional<String>, NamespaceControllers> byNamespace = new ConcurrentHashMap<>();
        Gauge.builder("postern.leader", () -> byNamespace.isEmpty() ? 0 : 1)
                .description("Whether this replica is the leader")
                .register(meters);
        // The health check answers only after the warm-up, so that a rolling update keeps the old leader until then.
        new WarmUp(client, config).run();
        Optional<WakeRelay> webhooks =
                config.webhooks() ? Optional.of(serveWebhooks(client, config)) : Optional.empty();
        serveHealthAndMetrics(() -> areHealthy(byNamespace.values()), meters);

        LeaderElection leaderElection =
                new LeaderElection(config, client.getKubernetesSerialization(), Main::exitAfterLosingLease);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            // The lease is released last, so that no write of ours can follow the next leader's first read.
            byNamespace.values().parallelStream().forEach(NamespaceControllers::stop);
            leaderElection.release();
        }));
        leaderElection.await();
        webhooks.ifPresent(
                relay -> relay.lead(uid -> byNamespace.values().forEach(controllers -> controllers.wakeSpawner(uid))));
        // Each namespace starts on its own, so that one which was deleted does not hold up the others.
        namespaces.forEach(namespace -> Thread.ofPlatform()
                .start(() -> Failsafe.with(UNTIL_STARTED).run(() -> {
                    NamespaceControllers controllers = new NamespaceControllers(
                            client,
                            config,
                            forges,
                            rateLimits,
                            namespace,
                            meters,
                            Clock.systemUTC(),
                            sdk -> sdk.withExecutorService(reconcilerThreads()));
                    byNamespace.put(namespace, controllers);
                    controllers.start();
                })));
    }

    private static void configureHttpServers() {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        // The webhook's port may face the internet. The limit on connections is for each port.
        System.setProperty("sun.net.httpserver.maxReqTime", "10");
        System.setProperty("sun.net.httpserver.maxReqHeaderSize", "32768");
        System.setProperty("jdk.httpserver.maxConnections", "256");
    }

    private static ExecutorService reconcilerThreads() {
        ThreadPoolExecutor threads = new ThreadPoolExecutor(
                RECONCILER_THREADS, RECONCILER_THREADS, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
        threads.allowCoreThreadTimeOut(true);
        return threads;
    }

    /** A restart fixes a dead watch. It would not fix one namespace that denies access, so that alone is not unhealthy. */
    private static boolean areHealthy(Collection<NamespaceControllers> byNamespace) {
        return byNamespace.isEmpty()
                || (byNamespace.stream().allMatch(NamespaceControllers::isCurrent)
                        && byNamespace.stream().anyMatch(NamespaceControllers::isWatching));
    }

    /** It skips the shutdown hook, because another replica may already be the leader. */
    private static void exitAfterLosingLease() {
        LOG.error("Lost the leader lease, so this replica exits");
        Runtime.getRuntime().halt(1);
    }

    private static WakeRelay serveWebhooks(KubernetesClient client, OperatorConfig config) throws IOException {
        WakeRelay relay = new WakeRelay(client, config);
        HttpServer server = HttpServer.create(
                new InetSocketAddress(WEBHOOK_PORT),
                0,
                "/",
                new WebhookHandler(new WebhookSecrets(client, config.watched(), Clock.systemUTC()), relay::wake));
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
        return relay;
    }

    private static void serveHealthAndMetrics(BooleanSupplier healthy, PrometheusMeterRegistry meters)
            throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(HEALTH_AND_METRICS_PORT), 0);
        server.createContext("/healthz", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(healthy.getAsBoolean() ? 204 : 503, -1);
            }
        });
        server.createContext("/metrics", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
                exchange.sendResponseHeaders(200, 0);
                meters.scrape(exchange.getResponseBody());
            }
        });
        // A client that stalls must not hold up the probes.
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
    }
}
