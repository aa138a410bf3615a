package dev.postern.operator.archive;

import dev.postern.client.OperatorConfig;
import dev.postern.client.archive.ArchiveReader;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.text.Json;
import dev.postern.planner.field.ArchiveGrant;
import dev.postern.protocol.archive.RunSummary;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The operator's connection to the archive. */
final class ArchiveClient {
    private final KubernetesClient client;
    private final String namespace;
    private final OperatorConfig.Archive settings;

    /** The pods' tokens are derived from this key, which never leaves the process. */
    private final String key = UUID.randomUUID() + "/" + UUID.randomUUID();

    private volatile @Nullable URI url;
    private volatile @Nullable IOException lastFailure;

    interface Call<T> {
        T send(ArchiveHttp archive) throws IOException;
    }

    ArchiveClient(KubernetesClient client, String namespace, OperatorConfig.Archive settings) {
        this.client = client;
        this.namespace = namespace;
        this.settings = settings;
    }

    /** Pods get the Service's address and not its name, so that they need no DNS. It returns empty until there is one. */
    Optional<ArchiveGrant> grant() {
        return Optional.ofNullable(url).map(found -> new ArchiveGrant(found, key));
    }

    /** The address changes if the Service is created again. */
    URI findService() throws IOException {
        try {
            Service service = client.services()
                    .inNamespace(namespace)
                    .withName(settings.service())
                    .get();
            if (service == null) {
                throw new IOException("there is no Service " + settings.service());
            }
            URI found = new URI(
                    "http",
                    null,
                    service.getSpec().getClusterIP(),
                    service.getSpec().getPorts().getFirst().getPort(),
                    null,
                    null,
                    null);
            url = found;
            return found;
        } catch (URISyntaxException | KubernetesClientException e) {
            throw new IOException("could not read the Service " + settings.service(), e);
        }
    }

    String serviceName() {
        return namespace + "/" + settings.service();
    }

    /** Whether the last request succeeded. */
    boolean isAnswering() {
        return lastFailure == null;
    }

    /** Returns why the last request got no answer at all. The operator's periodic requests find out when that is over. */
    Optional<String> outage() {
        return Optional.ofNullable(lastFailure)
                .filter(failure -> !(failure instanceof ArchiveHttp.Refused))
                .map(RunFailure::describe);
    }

    <T> T call(Call<T> call) throws IOException {
        try {
            URI known = url;
            T result = call.send(new ArchiveHttp(
                    known == null || lastFailure != null ? findService() : known,
                    Files.readString(Path.of(settings.tokenFile())).strip()));
            lastFailure = null;
            return result;
        } catch (IOException e) {
            lastFailure = e;
            throw e;
        }
    }

    <T> T post(String path, Object body, Class<T> answer) throws IOException {
        String json = call(archive -> archive.post("/operator" + path, body));
        return Json.MAPPER.readValue(json, answer);
    }

    void post(String path, Object body) throws IOException {
        call(archive -> archive.post("/operator" + path, body));
    }

    List<RunSummary> runs(String path) throws IOException {
        return call(archive -> {
            try (InputStream in = archive.get("/operator" + path)) {
                return List.of(Json.MAPPER.readValue(in, RunSummary[].class));
            }
        });
    }

    ArchiveReader readerOf(String runNamespace) {
        return new ArchiveReader((path, query) -> {
            // A reconciler's thread must not wait for an archive that hangs.
            outage().ifPresent(cause -> {
                throw new ArchiveReader.Unavailable(cause);
            });
            Map<String, String> withNamespace = new TreeMap<>(query);
            withNamespace.put("namespace", runNamespace);
            try {
                return call(archive -> getIfExists(archive, path + ArchiveReader.encode(withNamespace)));
            } catch (IOException e) {
                throw new ArchiveReader.Unavailable(RunFailure.describe(e));
            }
        });
    }

    private static Optional<byte[]> getIfExists(ArchiveHttp archive, String path) throws IOException {
        try (InputStream in = archive.get(path)) {
            return Optional.of(in.readAllBytes());
        } catch (ArchiveHttp.Refused e) {
            if (e.status() == HttpURLConnection.HTTP_NOT_FOUND) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
