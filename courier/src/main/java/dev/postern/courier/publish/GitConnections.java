package dev.postern.courier.publish;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.forge.http.TransientFailure;
import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.HttpConnectionFactory;
import org.eclipse.jgit.transport.http.JDKHttpConnection;

/**
 * The HTTP connections of one JGit operation, through the chart's proxy. The first failure aborts the operation.
 * Otherwise JGit would resend a push at once, and would drop the headers that say how long to wait.
 */
final class GitConnections implements HttpConnectionFactory {
    static {
        // The JDK would also resend a push whose response was lost.
        System.setProperty("sun.net.http.retryPost", "false");
    }

    private final ForgeHttpClient http;
    private final URI repository;
    private final String failurePrefix;
    private boolean awaitingResponse;

    /** This is unchecked, because JGit would catch a checked exception and retry. */
    static final class Aborted extends RuntimeException {
        private final RunFailure failure;

        private Aborted(RunFailure failure) {
            super(failure);
            this.failure = failure;
        }

        RunFailure failure() {
            return failure;
        }
    }

    /** @param failurePrefix the start of a failure's message */
    GitConnections(ForgeHttpClient http, URI repository, String failurePrefix) {
        this.http = http;
        this.repository = repository;
        this.failurePrefix = failurePrefix;
    }

    @Override
    public HttpConnection create(URL url) throws IOException {
        return create(url, Proxy.NO_PROXY);
    }

    @Override
    public HttpConnection create(URL url, Proxy ignored) throws IOException {
        if (awaitingResponse) {
            throw new Aborted(new TransientFailure(failurePrefix + ": the connection was lost", Duration.ZERO));
        }
        awaitingResponse = true;
        return new Connection(url);
    }

    private final class Connection extends JDKHttpConnection {
        Connection(URL url) throws IOException {
            super(url, http.proxyFor(repository));
        }

        @Override
        public int getResponseCode() {
            int status;
            try {
                status = super.getResponseCode();
            } catch (IOException e) {
                throw new Aborted(TransientFailure.unlessUntrusted(failurePrefix, e));
            }
            awaitingResponse = false;
            Map<String, List<String>> headers = new HashMap<>(getHeaderFields());
            headers.remove(null);
            ForgeResponse response = new ForgeResponse(repository, status, HttpHeaders.of(headers, (_, _) -> true), "");
            if (!response.ok()) {
                throw new Aborted(response.failure(failurePrefix));
            }
            return status;
        }
    }
}
