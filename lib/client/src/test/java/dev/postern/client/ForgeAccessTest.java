package dev.postern.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.forge.http.ForgeHttpClient;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ForgeAccessTest {
    /** No test here sends it a request. */
    @AutoClose
    private final KubernetesClient cluster =
            new KubernetesClientBuilder().withConfig(Config.empty()).build();

    @Test
    void allThreadsShareOneHttpClient() throws Exception {
        ForgeAccess forges = new ForgeAccess(cluster, NetworkSettings.DIRECT);
        Callable<ForgeHttpClient> lookUp = forges::http;

        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(threads.invokeAll(Collections.nCopies(20, lookUp)))
                    .extracting(Future::resultNow)
                    .containsOnly(forges.http());
        }
    }

    @Test
    void aBadCaBundleFailsOnlyWhenAForgeIsNeeded() {
        ForgeAccess forges = new ForgeAccess(cluster, new NetworkSettings("not a certificate", null, List.of()));

        assertThatThrownBy(forges::http).isInstanceOf(RunFailure.class).hasMessageContaining("network.caBundle");
    }
}
