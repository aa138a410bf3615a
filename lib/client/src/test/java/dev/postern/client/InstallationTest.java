package dev.postern.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.ChartDefaults;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.io.IOException;
import java.net.URLEncoder;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@EnableKubernetesMockClient(crud = true, https = false)
@SuppressWarnings("NullAway.Init") // The extension sets the fields.
class InstallationTest {
    KubernetesMockServer server;
    KubernetesClient client;

    @BeforeEach
    void letOnlyTheSystemsAccountsReadSecrets() {
        server.expect()
                .post()
                .withPath("/apis/authorization.k8s.io/v1/namespaces/team/localsubjectaccessreviews")
                .andReply(
                        201,
                        request -> Map.of(
                                "apiVersion", "authorization.k8s.io/v1",
                                "kind", "LocalSubjectAccessReview",
                                "status",
                                        Map.of(
                                                "allowed",
                                                request.getUtf8Body().contains("system:serviceaccount:system:"))))
                .always();
    }

    @Test
    void aTenantCannotSupplyTheSettingsOfAnotherNamespace() throws IOException {
        install("a-tenant", "postern", "1.0", config("postern", "[]"));

        assertThat(find()).isEqualTo(new Installation.NotFound());
    }

    @Test
    void findsOnlyAReleaseOfThisVersionThatWatchesTheNamespace() throws IOException {
        install("system", "older", "0.9", config("older", "[]"));
        install("system", "elsewhere", "1.0", config("elsewhere", "[other]"));
        install("team", "not-a-release", "1.0", "[");
        install("team", "incomplete", "1.0", "release: incomplete");
        assertThat(find()).isEqualTo(new Installation.NotFound());

        install("system", "postern", "1.0", config("postern", "[other, team]"));
        assertThat(found().config().release()).isEqualTo("postern");
    }

    @Test
    void aUserWhoMayNotSearchTheClusterFindsOnlyAReleaseInTheirNamespace() throws IOException {
        Stream.of(
                        "app.kubernetes.io/name=postern,app.kubernetes.io/version=1.0",
                        "app.kubernetes.io/version=1.0,app.kubernetes.io/name=postern")
                .map(selector -> "/api/v1/configmaps?labelSelector=" + URLEncoder.encode(selector, UTF_8))
                .forEach(path ->
                        server.expect().get().withPath(path).andReturn(403, "").always());
        install("system", "postern", "1.0", config("postern", "[]"));
        assertThat(find()).isInstanceOf(Installation.Forbidden.class);

        install("team", "own", "1.0", config("own", "[team]"));
        assertThat(found().config().release()).isEqualTo("own");
    }

    @Test
    void theOperatorIsRunningOnlyWhileItRenewsItsLease() throws IOException {
        install("system", "postern", "1.0", config("postern", "[]"));
        assertThat(found().isOperatorRunning(client)).isFalse();

        renewLease(ZonedDateTime.now(ZoneOffset.UTC).minusMinutes(1));
        assertThat(found().isOperatorRunning(client)).isFalse();

        renewLease(ZonedDateTime.now(ZoneOffset.UTC));
        assertThat(found().isOperatorRunning(client)).isTrue();
    }

    private Installation find() {
        return Installation.find(client, "team", "1.0");
    }

    private Installation.Found found() {
        return (Installation.Found) find();
    }

    private static String config(String release, String watched) throws IOException {
        return "namespace: system\nrelease: %s\nwatched: %s\npods: %s"
                .formatted(release, watched, ChartDefaults.podSettings());
    }

    private void install(String namespace, String name, String version, String config) {
        client.resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withNamespace(namespace)
                        .withName(name)
                        .withLabels(Map.of("app.kubernetes.io/name", "postern", "app.kubernetes.io/version", version))
                        .endMetadata()
                        .withData(Map.of(OperatorConfig.FILE, config))
                        .build())
                .create();
    }

    private void renewLease(ZonedDateTime time) {
        client.resource(new LeaseBuilder()
                        .withNewMetadata()
                        .withNamespace("system")
                        .withName("postern")
                        .endMetadata()
                        .withNewSpec()
                        .withRenewTime(time)
                        .endSpec()
                        .build())
                .createOr(lease -> lease.update());
    }
}
