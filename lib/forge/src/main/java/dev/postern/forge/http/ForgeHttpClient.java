package dev.postern.forge.http;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.net.Origin;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;

/**
 * An HTTP client for requests that carry a credential: it follows redirects only within one origin. It is safe for many
 * threads and may serve many forges. It keeps no cookies, and it has no limit on connections that a hanging forge could
 * use up.
 */
public final class ForgeHttpClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final int MAX_REDIRECTS = 5;
    private static final int MAX_REPLY_BYTES = 16 << 20;

    private final ProxyAndTrust proxyAndTrust;
    private final HttpClient client;

    public interface BodyReader {
        String read(InputStream body) throws IOException;
    }

    public ForgeHttpClient(NetworkSettings network) throws RunFailure {
        proxyAndTrust = new ProxyAndTrust(network);
        client = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(10))
                .proxy(proxyAndTrust)
                .sslContext(proxyAndTrust.tls())
                .build();
    }

    /** Lets another HTTP client use the same proxy. */
    public Proxy proxyFor(URI url) {
        return client.proxy().orElseThrow().select(url).getFirst();
    }

    public SSLContext tls() {
        return client.sslContext();
    }

    public ForgeResponse send(ForgeRequest first) throws RunFailure {
        ForgeRequest request = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            ForgeResponse response = sendOnce(request);
            URI next = redirectTarget(request, response.status(), response.headers())
                    .orElse(null);
            if (next == null) {
                return response;
            }
            if (!Origin.of(next).equals(Origin.of(first.url()))) {
                throw new RunFailure(
                        first + " was redirected to " + Origin.of(next)
                                + ", and credentials are not sent to another origin: use the server's current address in the recipe");
            }
            request = request.at(next);
        }
        throw new RunFailure(first + " was redirected more than " + MAX_REDIRECTS + " times");
    }

    /** Follows one redirect to any origin, without the request's headers, and reads the download if there is one. */
    public Optional<String> downloadAfterRedirect(ForgeRequest request, BodyReader reader) throws RunFailure {
        ForgeResponse response = sendOnce(request).unlessUnauthorized(request + " failed");
        Optional<URI> location = redirectTarget(request, response.status(), response.headers());
        if (location.isEmpty()) {
            response.unlessTransient(request + " failed");
            return Optional.empty();
        }
        return TimeLimit.call(TIMEOUT.multipliedBy(3), "downloading from " + Origin.of(location.get()), () -> {
            HttpResponse<InputStream> download =
                    client.send(newRequest(location.get()).build(), HttpResponse.BodyHandlers.ofInputStream());
            try (InputStream body = download.body()) {
                return download.statusCode() == 200 ? Optional.of(reader.read(body)) : Optional.empty();
            }
        });
    }

    /** Saves a file and returns its media type. It follows redirects to any origin, without the request's headers. */
    public String save(ForgeRequest first, Path file, long maxBytes) throws RunFailure {
        ForgeRequest request = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            HttpRequest.Builder builder = newRequest(request.url()).header("User-Agent", "postern");
            request.headers().forEach(builder::setHeader);
            HttpResponse<InputStream> response = TimeLimit.call(
                    TIMEOUT,
                    "the download",
                    () -> client.send(builder.build(), HttpResponse.BodyHandlers.ofInputStream()));

            long size = TimeLimit.call(TIMEOUT.multipliedBy(3), "the download", () -> {
                try (InputStream body = response.body()) {
                    return Files.size(Files.write(file, body.readNBytes(Math.toIntExact(maxBytes + 1))));
                }
            });
            Optional<URI> next = redirectTarget(request, response.statusCode(), response.headers());
            if (next.isPresent()) {
                request = ForgeRequest.get(next.get());
            } else if (response.statusCode() != 200) {
                throw new RunFailure("the forge answered with HTTP " + response.statusCode());
            } else if (size > maxBytes) {
                throw new RunFailure("it is " + Text.pastLimit(maxBytes, "bytes"));
            } else {
                return response.headers().firstValue("Content-Type").orElse("");
            }
        }
        throw new RunFailure("the download was redirected more than " + MAX_REDIRECTS + " times");
    }

    /** Returns empty if the response is no redirect. The failure quotes neither address, because either may be signed. */
    private static Optional<URI> redirectTarget(ForgeRequest request, int status, HttpHeaders headers)
            throws RunFailure {
        try {
            return headers.firstValue("Location")
                    .filter(_ -> status / 100 == 3)
                    .map(request.url()::resolve)
                    // The builder refuses an address that has no host, or another scheme than HTTP's.
                    .map(target -> HttpRequest.newBuilder(target).build().uri());
        } catch (IllegalArgumentException _) {
            throw new RunFailure(
                    Origin.of(request.url()) + " redirected a request to an address that is not a valid HTTP URL");
        }
    }

    private HttpRequest.Builder newRequest(URI url) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url);
        proxyAndTrust
                .proxyAuthorization(Origin.of(url))
                .ifPresent(login -> request.header("Proxy-Authorization", login));
        return request;
    }

    private ForgeResponse sendOnce(ForgeRequest request) throws RunFailure {
        Object body = request.body();
        HttpRequest.Builder builder = newRequest(request.url())
                .method(
                        request.method(),
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(Json.write(body)))
                .header("User-Agent", "postern");
        request.headers().forEach(builder::setHeader);
        // The client's own timeout ends when the headers arrive. This one also covers a body that stalls.
        CompletableFuture<HttpResponse<String>> pending = client.sendAsync(
                builder.build(),
                HttpResponse.BodyHandlers.limiting(HttpResponse.BodyHandlers.ofString(), MAX_REPLY_BYTES));
        try {
            HttpResponse<String> response = pending.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
            if (response.statusCode() == HttpURLConnection.HTTP_PROXY_AUTH) {
                throw new RunFailure(
                        request
                                + " was refused by the proxy with HTTP 407: put a valid user and password into the proxy's URL");
            }
            return new ForgeResponse(request.url(), response.statusCode(), response.headers(), response.body());
        } catch (ExecutionException e) {
            throw TransientFailure.unlessUntrusted(request + " failed", requireNonNullElse(e.getCause(), e));
        } catch (TimeoutException _) {
            throw new TransientFailure(
                    request + " got no answer in " + TIMEOUT.toSeconds() + " seconds", Duration.ZERO);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailure(request + " was interrupted", e);
        } finally {
            pending.cancel(true);
        }
    }
}
