package dev.postern.cli;

import dev.postern.cli.files.ResourceKind;
import dev.postern.client.serialization.ResourceSerialization;
import dev.postern.kit.Yaml;
import io.fabric8.kubernetes.api.model.APIResourceListBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A namespace on a mock API server, and the plugin with a kubeconfig for it. */
final class MockNamespace {
    static final String NAME = "team";
    static final String API_PATH = "/apis/agents.re-cinq.com/v1beta1";

    private final KubernetesMockServer server;
    private final KubernetesClient client;
    private final Path kubeconfig;

    MockNamespace(KubernetesMockServer server, KubernetesClient client, Path folder) throws IOException {
        this.server = server;
        this.client = client;
        this.kubeconfig = Files.writeString(folder.resolve("my config"), """
current-context: test
contexts: [{ name: test, context: { cluster: test, namespace: default } }]
clusters: [{ name: test, cluster: { server: "%s" } }]
""".formatted(server.url("/")));
    }

    Path kubeconfig() {
        return kubeconfig;
    }

    void serveCrds() {
        APIResourceListBuilder served = new APIResourceListBuilder();
        ResourceKind.allKinds()
                .forEach(kind -> served.addNewResource().withKind(kind).endResource());
        server.expect().get().withPath(API_PATH).andReturn(200, served.build()).always();
    }

    <R extends HasMetadata> void create(Class<R> kind, String name, String yaml) {
        client.resource(new ResourceSerialization()
                        .convertValue(
                                Yaml.parse("metadata: { namespace: " + NAME + ", name: " + name + " }\n" + yaml), kind))
                .create();
    }

    PluginResult plugin(String arguments) {
        return PluginResult.of(Stream.concat(
                        Stream.of(arguments.split(" ")), Stream.of("--kubeconfig", kubeconfig.toString(), "-n", NAME))
                .toArray(String[]::new));
    }
}
