package dev.postern.operator;

import static java.util.Objects.requireNonNull;

import dev.postern.client.OperatorConfig;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The lease that lets one replica act. The framework's own election would fill the caches before it wins and never
 * release the lease. Here the winner lists after it has won, so it sees every run that the last leader started.
 */
final class LeaderElection {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderElection.class);
    private static final Duration LEASE = Duration.ofSeconds(15);
    private static final Duration RENEW_WITHIN = Duration.ofSeconds(10);
    private static final Duration RETRY = Duration.ofSeconds(1);

    private static final int REQUEST_TIMEOUT_MILLIS = 2000;

    private final CompletableFuture<Boolean> won = new CompletableFuture<>();
    private final LeaderElector elector;
    private final CompletableFuture<?> election;
    private volatile boolean releasing;

    LeaderElection(OperatorConfig config, KubernetesSerialization serialization, Runnable onLost) {
        // The elector looks at its deadline only between requests, so requests must be short and are not retried.
        KubernetesClient client = new KubernetesClientBuilder()
                .withKubernetesSerialization(serialization)
                .editOrNewConfig()
                .withRequestRetryBackoffLimit(0)
                .withRequestTimeout(REQUEST_TIMEOUT_MILLIS)
                .withConnectionTimeout(REQUEST_TIMEOUT_MILLIS)
                .endConfig()
                .build();
        String identity = requireNonNull(System.getenv("HOSTNAME"), "the variable HOSTNAME must name this replica");
        elector = client.leaderElector()
                .withConfig(new LeaderElectionConfigBuilder()
                        .withName(config.release())
                        .withLock(new LeaseLock(config.namespace(), config.release(), identity))
                        .withLeaseDuration(LEASE)
                        .withRenewDeadline(RENEW_WITHIN)
                        .withRetryPeriod(RETRY)
                        .withLeaderCallbacks(new LeaderCallbacks(
                                () -> won.complete(true),
                                () -> {
                                    if (!releasing) {
                                        onLost.run();
                                    }
                                },
                                leader -> LOG.info("The leader is {}", leader)))
                        .build())
                .build();
        election = elector.start();
    }

    void await() {
        won.join();
    }

    void release() {
        releasing = true;
        election.cancel(true);
        elector.release();
    }
}
