package dev.postern.gateway.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.text.Json;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;

/** Handles a model call: it filters the request, checks the budget, adds the key, and passes the reply back. */
final class ModelProxy implements HttpHandler {
    /** The largest request that Anthropic accepts. */
    private static final long MAX_REQUEST_BYTES = 32 << 20;

    private static final int MAX_ERROR_BYTES = 64 << 10;
    private static final int MAX_LOGGED_REFUSALS = 50;

    private static final Pattern REPLY_HEADERS = Pattern.compile(
            "(?i)content-type|retry-after(-ms)?|x-should-retry|(x-)?request-id|(anthropic-ratelimit|x-ratelimit|x-codex)-[\\w-]+");

    private static final ThreadLocal<FileChannel> REQUEST_FILES = ThreadLocal.withInitial(ModelProxy::newRequestFile);

    private final Provider provider;
    private final RequestFilter filter;
    private final Upstream upstream;
    private final ModelKeys keys;
    private final TokenBudget budget;
    private final EventLog log;
    private final AtomicInteger refusals = new AtomicInteger();

    /** A server that has never been reached has the wrong address or is blocked, and the CLI would retry it for minutes. */
    private final AtomicInteger connectAttemptsLeft = new AtomicInteger(4);

    ModelProxy(RequestFilter filter, Upstream upstream, ModelKeys keys, TokenBudget budget, EventLog log) {
        this.provider = filter.provider();
        this.filter = filter;
        this.upstream = upstream;
        this.keys = keys;
        this.budget = budget;
        this.log = log;
    }

    /** An exception leaves the exchange unfinished, so that a reply which broke off does not look complete. */
    @Override
    public void handle(HttpExchange exchange) throws IOException {
        // The request goes into a file, because all of it must be checked before any is sent, and it may be larger than
        // the heap.
        FileChannel body = REQUEST_FILES.get();
        try {
            if (body.transferFrom(Channels.newChannel(exchange.getRequestBody()), 0, MAX_REQUEST_BYTES + 1)
                    > MAX_REQUEST_BYTES) {
                throw new RequestRefused(413, "the request is past the limit of 32 MiB");
            }
            RequestFilter.Target target = filter.target(exchange.getRequestMethod(), exchange.getRequestURI());
            filter.check(target, body);
            try (TokenBudget.Call budgetCall = budget.admit(body.size())) {
                forward(exchange, target, body, budgetCall);
            }
        } catch (RequestRefused refusal) {
            refuse(exchange, refusal);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            body.truncate(0);
        }
        exchange.close();
    }

    private static FileChannel newRequestFile() {
        try {
            return FileChannel.open(
                    Files.createTempFile("request", null),
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void forward(
            HttpExchange exchange, RequestFilter.Target target, FileChannel body, TokenBudget.Call budgetCall)
            throws RequestRefused, IOException {
        ModelKeys.Credentials credentials = credentials();
        KeyRedactor redactor = new KeyRedactor(credentials.secrets());
        HttpURLConnection call = upstream.post(target.text(), body.size());
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (provider.forwardsHeader(name)) {
                call.setRequestProperty(name, String.join(",", values));
            }
        });
        credentials.headers().forEach(call::setRequestProperty);
        int status = send(call, body, budgetCall);
        checkCanBePassedOn(call, status);
        call.getHeaderFields().forEach((name, values) -> {
            if (name != null && REPLY_HEADERS.matcher(name).matches()) {
                exchange.getResponseHeaders().set(name, redactor.apply(String.join(",", values)));
            }
        });
        if (status / 100 == 2) {
            passOn(exchange, call, redactor, budgetCall, target.billed());
        } else {
            passOnError(exchange, call, status, redactor);
        }
    }

    private void checkCanBePassedOn(HttpURLConnection call, int status) throws RequestRefused {
        if (status / 100 == 3) {
            call.disconnect();
            throw failRun(
                    upstream.origin()
                            + " answered with a redirect, which the gateway does not follow: set the base URL to the final address");
        }
        if (!requireNonNullElse(call.getContentEncoding(), "identity").equals("identity")) {
            call.disconnect();
            throw failRun(
                    upstream.origin()
                            + " answered with a compressed reply, whose tokens cannot be counted: turn compression off on that server");
        }
    }

    private ModelKeys.Credentials credentials() throws RequestRefused, IOException {
        try {
            return keys.credentials();
        } catch (RunFailure e) {
            throw failRun(e.explanation());
        }
    }

    private int send(HttpURLConnection call, FileChannel body, TokenBudget.Call budgetCall) throws RequestRefused {
        try (OutputStream out = call.getOutputStream()) {
            connectAttemptsLeft.set(Integer.MAX_VALUE);
            Channels.newInputStream(body.position(0)).transferTo(out);
        } catch (IOException e) {
            String reason = upstream.origin() + " could not be reached: " + RunFailure.describe(e)
                    + (e instanceof SSLHandshakeException
                            ? "; put a private CA into the chart's network.caBundle"
                            : "");
            throw connectAttemptsLeft.decrementAndGet() > 0 ? new RequestRefused(502, reason) : failRun(reason);
        }
        try {
            return ProxyAndTrust.statusOf(call);
        } catch (IOException e) {
            budgetCall.estimate(e instanceof SocketTimeoutException ? Long.MAX_VALUE : 0);
            throw new RequestRefused(502, upstream.origin() + " did not answer: " + RunFailure.describe(e));
        }
    }

    private void passOn(
            HttpExchange exchange,
            HttpURLConnection call,
            KeyRedactor redactor,
            TokenBudget.Call budgetCall,
            boolean billed)
            throws IOException {
        if (billed) {
            budgetCall.countTurn();
        }
        UsageParser usageParser = new UsageParser(provider, budgetCall::count);
        TeeStream teeStream =
                new TeeStream(call.getInputStream(), startReply(exchange, call.getResponseCode()), redactor);
        try {
            usageParser.read(teeStream);
        } finally {
            if (billed && !usageParser.isComplete()) {
                budgetCall.estimate(teeStream.bytes());
            }
        }
    }

    /** A reply is counted even if the agent disconnected before its first byte. */
    private static OutputStream startReply(HttpExchange exchange, int status) {
        try {
            exchange.sendResponseHeaders(status, 0);
            return exchange.getResponseBody();
        } catch (IOException _) {
            return OutputStream.nullOutputStream();
        }
    }

    private void passOnError(HttpExchange exchange, HttpURLConnection call, int status, KeyRedactor redactor)
            throws RequestRefused, IOException {
        byte[] bytes;
        try (InputStream error = requireNonNullElse(call.getErrorStream(), InputStream.nullInputStream())) {
            bytes = error.readNBytes(MAX_ERROR_BYTES);
        }
        String text = new String(bytes, UTF_8);
        // Google answers a bad key with 400. A provider's message about a key can quote a part of it, so it is not
        // passed on.
        if (status == 401
                || (status == 400
                        && Json.parseTree(text).findValuesAsText("reason").contains("API_KEY_INVALID"))) {
            throw failRun("the model's provider rejected the key: HTTP " + status + " from " + upstream.origin()
                    + " for " + keys.keyVariable() + "; check that the key is valid");
        }
        respond(exchange, status, redactor.apply(text));
    }

    /** Ends the run, because some CLIs would retry for minutes. */
    private RequestRefused failRun(String reason) {
        budget.stop(reason);
        return RequestRefused.forbidden(reason);
    }

    /** The clients of every supported API find the message in this format. */
    private void refuse(HttpExchange exchange, RequestRefused refusal) throws IOException {
        String message = "Postern's gateway: " + refusal.getMessage();
        if (refusals.incrementAndGet() <= MAX_LOGGED_REFUSALS) {
            log.line(Json.write(message));
        }
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        respond(
                exchange,
                refusal.status(),
                Json.write(Map.of(
                        "type",
                        "error",
                        "error",
                        Map.of("type", "gateway_error", "code", refusal.status(), "message", message))));
    }

    private static void respond(HttpExchange exchange, int status, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        boolean empty = bytes.length == 0 || exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, empty ? -1 : bytes.length);
        if (!empty) {
            exchange.getResponseBody().write(bytes);
        }
    }
}
