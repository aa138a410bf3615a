package dev.postern.operator;

import com.sun.net.httpserver.HttpServer;
import dev.postern.operator.agent.AgentReconciler;
import dev.postern.operator.spawner.SpawnerReconciler;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.RuntimeInfo;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;

/** Runs the operator with the configuration file that the chart mounts. */
public final class Main {
    private static final int HEALTH_PORT = 8080;

    private Main() {}

    public static void main(String[] args) throws IOException {
        OperatorConfig config = OperatorConfig.read(Path.of(args[0]));
        KubernetesClient client = new KubernetesClientBuilder().build();
        Operator operator =
                new Operator(settings -> settings.withKubernetesClient(client).withConcurrentReconciliationThreads(8));
        operator.register(
                new AgentReconciler(client, config, Clock.systemUTC()),
                settings -> settings.settingNamespace(config.namespace()));
        operator.register(
                new SpawnerReconciler(client, config, Clock.systemUTC()),
                settings -> settings.settingNamespace(config.namespace()));
        operator.installShutdownHook(Duration.ofSeconds(10));
        operator.start();
        serveHealth(operator.getRuntimeInfo());
    }

    private static void serveHealth(RuntimeInfo operator) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(HEALTH_PORT), 0);
        server.createContext("/healthz", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(operator.allEventSourcesAreHealthy() ? 204 : 503, -1);
            }
        });
        server.start();
    }
}
