package dev.postern.client.archive;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.text.Json;
import dev.postern.crds.Labels;
import dev.postern.protocol.archive.ArchiveAccess;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.utils.URLUtils;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reaches the archive through the API server, with the user's own rights. The archive gets a short-lived token of the namespace's
 * reader, which the API server does not accept, and never sees the user's credential.
 */
public final class ServiceProxy implements ArchiveReader.Transport {
    /** The API server issues no token with a shorter lifetime. */
    private static final Duration TOKEN_LIFETIME = Duration.ofMinutes(10);

    private static final Pattern NAMESPACE_AND_SERVICE = Pattern.compile("([-a-z0-9]+)/([-a-z0-9]+)");

    private final KubernetesClient client;
    private final String namespace;
    private @Nullable Session session;

    private record Session(String url, String token, Instant renewAt) {}

    public ServiceProxy(KubernetesClient client, String namespace) {
        this.client = client;
        this.namespace = namespace;
    }

    /** Returns the namespaces that have had a run, or that a release with an archive names. */
    public static List<String> namespacesWithReader(KubernetesClient client) {
        return client
                .serviceAccounts()
                .inAnyNamespace()
                .withField("metadata.name", ArchiveAccess.READER)
                .list()
                .getItems()
                .stream()
                .map(account -> account.getMetadata().getNamespace())
                .sorted()
                .toList();
    }

    @Override
    public Optional<byte[]> get(String path, Map<String, String> query) {
        HttpResponse<byte[]> response = send(ArchiveHttp.API + path + ArchiveReader.encode(query), Map.of());
        byte[] body = bodyOf(response);
        if (response.isSuccessful() || response.code() == HttpURLConnection.HTTP_NOT_FOUND) {
            return Optional.of(body).filter(_ -> response.isSuccessful());
        }
        throw new ArchiveReader.Unavailable(
                RunFailure.describe(new ArchiveHttp.Refused(response.code(), new String(body, UTF_8))));
    }

    /** Returns the archive's own answer, whatever its status. It is safe for many threads. */
    public HttpResponse<byte[]> send(String pathAndQuery, Map<String, String> headers) {
        Session current = currentSession();
        HttpRequest.Builder request = client.getHttpClient()
                .newHttpRequestBuilder()
                .uri(current.url() + pathAndQuery)
                .header(ArchiveHttp.TOKEN_HEADER, current.token())
                .timeout(1, TimeUnit.MINUTES);
        headers.forEach(request::header);
        HttpResponse<byte[]> response;
        try {
            response = client.getHttpClient()
                    .sendAsync(request.build(), byte[].class)
                    .join();
        } catch (CompletionException e) {
            throw new ArchiveReader.Unavailable(
                    "the request to the archive failed: " + RunFailure.describe(requireNonNullElse(e.getCause(), e)));
        }
        // The archive's own errors are plain text or HTML. An error in JSON is a Status object of the API server.
        String apiServerError = response.isSuccessful()
                ? null
                : Json.parseObject(new String(bodyOf(response), UTF_8))
                        .path("message")
                        .textValue();
        if (apiServerError != null) {
            throw explain(response.code(), apiServerError);
        }
        return response;
    }

    private static ArchiveReader.Unavailable explain(int status, String apiServerError) {
        return switch (status) {
            case HttpURLConnection.HTTP_UNAUTHORIZED ->
                new ArchiveReader.Unavailable(
                        "the API server does not accept your credential. Log in to the cluster again, or check your kubeconfig");
            case HttpURLConnection.HTTP_FORBIDDEN ->
                new ArchiveReader.Denied(
                        "you may not reach the archive: " + apiServerError
                                + ". Ask the cluster's administrator to add one of your groups to the chart's archive.proxyGroups");
            case HttpURLConnection.HTTP_NOT_FOUND ->
                new ArchiveReader.Unavailable(
                        "the archive is not installed. Check the chart's archive.enabled, and that the cluster has a default StorageClass");
            default ->
                new ArchiveReader.Unavailable(
                        "the archive is not running, or the API server cannot reach it: " + apiServerError
                                + ". Look at its Deployment and its PersistentVolumeClaim in the release's namespace");
        };
    }

    public static byte[] bodyOf(HttpResponse<byte[]> response) {
        return requireNonNullElse(response.body(), new byte[0]);
    }

    private synchronized Session currentSession() {
        if (session == null || Instant.now().isAfter(session.renewAt())) {
            session = signIn();
        }
        return session;
    }

    private Session signIn() {
        var reader = client.serviceAccounts().inNamespace(namespace).withName(ArchiveAccess.READER);
        try {
            Matcher service = NAMESPACE_AND_SERVICE.matcher(Optional.ofNullable(reader.get())
                    .map(account -> account.getMetadata().getAnnotations().get(Labels.ARCHIVE_SERVICE_ANNOTATION))
                    .orElse(""));
            if (!service.matches()) {
                throw new ArchiveReader.Unavailable(
                        "no archive has records of the namespace " + namespace
                                + ". Check its name. The chart installs an archive if archive.enabled is true, and the cluster has a default StorageClass or archive.storage or archive.postgresql is set");
            }
            String token = reader.tokenRequest(new TokenRequestBuilder()
                            .withNewSpec()
                            .withAudiences(ArchiveAccess.AUDIENCE)
                            .withExpirationSeconds(TOKEN_LIFETIME.toSeconds())
                            .endSpec()
                            .build())
                    .getStatus()
                    .getToken();
            return new Session(
                    URLUtils.join(
                            client.getMasterUrl().toString(),
                            "api/v1/namespaces",
                            service.group(1),
                            "services",
                            service.group(2),
                            "proxy"),
                    token,
                    Instant.now().plus(TOKEN_LIFETIME.dividedBy(2)));
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_FORBIDDEN) {
                throw new ArchiveReader.Denied(
                        "you may not read the archive's records of the namespace " + namespace
                                + ". Ask the cluster's administrator for the chart's role <release>-reader there, such as postern-reader");
            }
            throw e;
        }
    }
}
