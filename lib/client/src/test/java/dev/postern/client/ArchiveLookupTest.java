package dev.postern.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.client.archive.ArchiveReader;
import dev.postern.client.archive.CatalogWithArchive;
import dev.postern.client.archive.ServiceProxy;
import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.crds.agent.Agent;
import dev.postern.kit.Yaml;
import dev.postern.planner.request.Catalog;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummaryBuilder;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.KeptWork;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.EnableKubernetesMockClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnableKubernetesMockClient(https = false)
@SuppressWarnings("NullAway.Init") // The extension sets the server.
class ArchiveLookupTest {
    KubernetesMockServer server;
    private KubernetesClient client;

    @BeforeEach
    void connect() {
        client = server.createClient(builder -> builder.editOrNewConfig()
                .withRequestRetryBackoffLimit(0)
                .endConfig()
                .withKubernetesSerialization(new ResourceSerialization()));
    }

    @AfterEach
    void disconnect() {
        client.close();
    }

    @ParameterizedTest
    @CsvSource({
        "401, Log in to the cluster again",
        "403, archive.proxyGroups",
        "404, is not installed",
        "503, is not running"
    })
    void anErrorOfTheApiServersProxyNamesItsCause(int status, String advice) {
        String reader = "/api/v1/namespaces/team/serviceaccounts/" + ArchiveAccess.READER;
        answer(
                reader,
                200,
                "{ apiVersion: v1, kind: ServiceAccount, metadata: { annotations: { %s: postern/archive } } }"
                        .formatted(Labels.ARCHIVE_SERVICE_ANNOTATION));
        answer(
                reader + "/token",
                201,
                "{ apiVersion: authentication.k8s.io/v1, kind: TokenRequest, status: { token: sample } }");
        answer("/api/v1/namespaces/postern/services/archive/proxy/runs", status, "{ kind: Status, message: refused }");

        assertThatThrownBy(() -> new ServiceProxy(client, "team").send("/runs", Map.of()))
                .isInstanceOf(ArchiveReader.Unavailable.class)
                .hasMessageContaining(advice);
    }

    @ParameterizedTest
    @ValueSource(strings = {"fix", "uid-1"})
    void aLiveAgentHasTheWorkThatOnlyTheArchiveKnowsOf(String nameOrUid) {
        answer("/apis/agents.re-cinq.com/v1beta1/namespaces/team/agents/fix", 200, """
                metadata: { namespace: team, name: fix, uid: uid-1 }
                spec: { stationRef: fixer }
                status: { phase: Failed, delivery: { status: failed, undelivered: { reason: the pod was lost } } }
                """);
        RunRecord record = new RunRecord(
                RunSummaryBuilder.builder()
                        .uid("uid-1")
                        .name("fix")
                        .recipe("fixer")
                        .build(),
                List.of(),
                Yaml.parse("{}"),
                null,
                List.of(),
                new StoredWork(KeptWork.of("start", "commit"), ""));
        Catalog catalog = new CatalogWithArchive(
                new ClusterCatalog(client, "team"),
                new ArchiveReader((_, _) -> Optional.of(Json.write(record).getBytes(UTF_8))));

        Agent agent = catalog.agent(nameOrUid).orElseThrow();

        assertThat(agent.getStatus().holdsKeptWork()).isTrue();
    }

    private void answer(String path, int status, String yaml) {
        String json = Yaml.parse(yaml).toString();
        server.expect().get().withPath(path).andReturn(status, json).always();
        server.expect().post().withPath(path).andReturn(status, json).always();
    }
}
