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
 * The connections of one JGit operation, by the chart's proxy. The first that fails ends the operation: left to
 * itself, JGit would send a push again at once, and would drop the headers that say how long to wait.
 */
final class GitConnections implements HttpConnectionFactory {
    static {
        // The JDK, too, would send a push again when its answer is lost.
        System.setProperty("sun.net.http.retryPost", "false");
    }

    private final ForgeHttpClient http;
    private final URI repository;
    private final String failurePrefix;
    private boolean awaitingResponse;

    /** Unchecked, which is the only way past JGit's own handling. */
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

    /** @param what how a failure's reason begins */
    GitConnections(ForgeHttpClient http, URI repository, String what) {
        this.http = http;
        this.repository = repository;
        this.failurePrefix = what;
    }

    @Override
    public HttpConnection create(URL url) throws IOException {
        return create(url, Proxy.NO_PROXY);
    }

    @Override
    public HttpConnection create(URL url, Proxy ignored) throws IOException {
        if (awaitingResponse) {
            throw new Aborted(new TransientFailure(failurePrefix + ": the connection broke", Duration.ZERO));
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
