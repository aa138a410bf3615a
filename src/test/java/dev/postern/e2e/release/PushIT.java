package dev.postern.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Exclusive;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.kit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests {@code make push}. Compressing the images takes a whole core, so it runs on the cluster that has only one test at a time. */
@Exclusive
@Extended
class PushIT {
    @Test
    void publishesBothImagesAndTheChartToARegistry(@TempDir Path folder) throws IOException {
        String address = "127.0.0.1:" + Server.freePort();
        Path config = Files.writeString(
                folder.resolve("config.yaml"),
                "{ version: 0.1, storage: { filesystem: { rootdirectory: %s } }, http: { addr: '%s' } }"
                        .formatted(folder, address));
        Process registry = new ProcessBuilder("docker-registry", "serve", config.toString())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        try {
            await().ignoreExceptions()
                    .until(() ->
                            Cluster.sh("curl -sf http://" + address + "/v2/").equals("{}"));

            Cluster.sh("make push REGISTRY=" + address + "/team");

            String version = Cluster.AGENT_IMAGE.split(":")[1];
            String rendered = Cluster.sh(
                    "helm template postern oci://" + address + "/team/postern --plain-http --version " + version);
            String tag = version + "-"
                    + Cluster.sh("cut -d: -f2 .build/postern-operator.id .build/postern-agent.id | cut -c1-8")
                            .replace("\n", "");
            for (String image : List.of("postern-operator", "postern-agent")) {
                assertThat(Cluster.sh("curl -sf http://" + address + "/v2/team/" + image
                                        + "/tags/list | jq -r '.tags[]'")
                                .lines())
                        .containsExactlyInAnyOrder(version, tag);
                assertThat(rendered).contains(address + "/team/" + image + ":" + tag);
            }
            assertThat(rendered).contains("kubernetes.io/arch");
        } finally {
            registry.destroy();
        }
    }
}
