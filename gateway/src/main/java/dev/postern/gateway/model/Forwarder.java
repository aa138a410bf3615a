package dev.postern.gateway.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ProxyAndTrust;
import dev.postern.common.text.Json;
import dev.postern.gateway.budget.ModelRequest;
import dev.postern.gateway.budget.PriceList;
import dev.postern.gateway.budget.RunBudget;
import dev.postern.gateway.http.KeyRedactor;
import dev.postern.gateway.http.LocalServer;
import dev.postern.gateway.http.TeeStream;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.model.ModelApi;
import dev.postern.protocol.model.ModelCredentials;
import dev.postern.sinks.EventLog;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.nio.channels.FileChannel;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Sends a call that has passed the filter and the budget, with the key, and passes the reply back.
 *
 * @param overloadTimeout for how long it repeats a call that the provider is too busy for
 */
record Forwarder(
        RequestFilter filter,
        Upstream upstream,
        ModelKeys keys,
        PriceList prices,
        RunBudget budget,
        EventLog log,
        Duration overloadTimeout) {
    private static final Pattern REPLY_HEADERS = Pattern.compile(
            "(?i)content-type|retry-after(-ms)?|x-should-retry|(x-)?request-id|openai-model|x-reasoning-included|(anthropic-ratelimit|x-ratelimit|x-codex)-[\\w-]+");

    record Call(
            HttpExchange exchange,
            RequestFilter.Target target,
            FileChannel body,
            ModelRequest request,
            RunBudget.Call inBudget) {}

    private enum Attempt {
        PASSED_ON,
        /** The agent has been sent nothing, and the call is to be repeated. */
        BUSY
    }

    void forward(Call call) throws RequestRefused, RunBudget.Stopped, IOException, InterruptedException {
        Instant deadline = Instant.now().plus(overloadTimeout);
        for (int attempts = 1; ; attempts++) {
            ModelCredentials credentials = credentials();
            KeyRedactor redactor = new KeyRedactor(credentials.secrets());
            HttpURLConnection sent = send(call, credentials);
            int status = awaitStatus(sent, call);
            checkCanBePassedOn(sent, status);
            LocalServer.copyReplyHeaders(sent, call.exchange(), REPLY_HEADERS, redactor);
            boolean mayRepeat = Instant.now().isBefore(deadline);
            Attempt attempt = status / 100 == 2
                    ? passOn(call, sent, redactor, mayRepeat)
                    : passOnError(call, sent, status, redactor, mayRepeat);
            if (attempt == Attempt.PASSED_ON) {
                return;
            }
            if (attempts == 1) {
                log.line(Json.write("Postern's gateway: " + upstream.origin() + " is too busy for a call (HTTP "
                        + status + "), which will be repeated"));
            }
            budget.pause(ProviderErrors.pause(sent, attempts));
        }
    }

    private ModelCredentials credentials() throws RequestRefused, IOException {
        try {
            return keys.credentials();
        } catch (RunFailure e) {
            throw failRun(e.explanation());
        }
    }

    private HttpURLConnection send(Call call, ModelCredentials credentials)
            throws RequestRefused, InterruptedException {
        Provider provider = filter.provider();
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        call.exchange().getRequestHeaders().forEach((name, values) -> {
            if (provider.forwardsHeader(name)) {
                headers.put(name, String.join(",", values));
            }
        });
        credentials
                .headers()
                .forEach((name, value) -> headers.merge(
                        name, value, (ofCli, own) -> provider.isListHeader(name) ? ofCli + "," + own : own));
        try {
            return upstream.post(call.target().text(), headers, call.body());
        } catch (Upstream.Unreachable e) {
            String reason = RunFailure.describe(e);
            throw e.isFinal() ? failRun(reason) : new RequestRefused(502, reason);
        }
    }

    private int awaitStatus(HttpURLConnection sent, Call call) throws RequestRefused {
        try {
            return ProxyAndTrust.statusOf(sent);
        } catch (IOException e) {
            if (call.target().billed() && e instanceof SocketTimeoutException) {
                call.inBudget().estimateLongestAnswer();
            } else if (call.target().billed()) {
                call.inBudget().estimate(0);
            }
            throw new RequestRefused(502, upstream.origin() + " did not answer: " + RunFailure.describe(e));
        }
    }

    private void checkCanBePassedOn(HttpURLConnection sent, int status) throws RequestRefused {
        if (status / 100 == 3) {
            sent.disconnect();
            throw failRun(
                    upstream.origin()
                            + " answered with a redirect, which the gateway does not follow: set the base URL to the final address");
        }
        if (!requireNonNullElse(sent.getContentEncoding(), "identity").equals("identity")) {
            sent.disconnect();
            throw failRun(
                    upstream.origin()
                            + " answered with a compressed reply, whose tokens cannot be counted: turn compression off on that server");
        }
    }

    private Attempt passOn(Call call, HttpURLConnection sent, KeyRedactor redactor, boolean mayRepeat)
            throws IOException {
        HeldReply reply = new HeldReply(call.exchange(), sent.getResponseCode());
        if (!mayRepeat) {
            reply.release();
        }
        ReplyParser parser =
                new ReplyParser(filter.provider(), prices, call.request(), reply::release, call.inBudget()::count);
        TeeStream teeStream = new TeeStream(sent.getInputStream(), reply, redactor);
        try {
            parser.read(teeStream);
        } finally {
            settle(call, parser, teeStream.bytes());
        }
        if (reply.isHeld()
                && parser.refusal()
                        .filter(error -> ProviderErrors.isBusy(HttpURLConnection.HTTP_OK, error))
                        .isPresent()) {
            return Attempt.BUSY;
        }
        reply.release();
        if (parser.hasBrokenOff() && filter.provider().clientsMissStreamErrors()) {
            throw new IOException("the provider's reply broke off");
        }
        return Attempt.PASSED_ON;
    }

    /** A refusal is no turn. It costs nothing, unless the provider gives final counts for it. */
    private static void settle(Call call, ReplyParser parser, long replyBytes) {
        if (parser.refusal().isPresent()) {
            if (!parser.isComplete()) {
                call.inBudget().count(Event.Usage.NONE);
            }
        } else if (call.target().billed()) {
            call.inBudget().countTurn();
            if (!parser.isComplete()) {
                call.inBudget().estimate(replyBytes);
            }
        }
    }

    private Attempt passOnError(Call call, HttpURLConnection sent, int status, KeyRedactor redactor, boolean mayRepeat)
            throws RequestRefused, IOException {
        String text;
        try (InputStream error = requireNonNullElse(sent.getErrorStream(), InputStream.nullInputStream())) {
            text = new String(error.readNBytes(ProviderErrors.MAX_BYTES), UTF_8);
        }
        if (ModelApi.rejectsKey(status, text)) {
            throw keyRejected(call.request().model(), status);
        }
        if (mayRepeat && ProviderErrors.isBusy(status, text)) {
            return Attempt.BUSY;
        }
        if (ProviderErrors.isOutOfQuota(text)) {
            // Claude Code would take the status 429 for a rate limit, and repeat the call until the run's deadline.
            call.exchange().getResponseHeaders().set("x-should-retry", "false");
        }
        LocalServer.respond(call.exchange(), status, redactor.apply(text));
        return Attempt.PASSED_ON;
    }

    /**
     * Some proxies answer 401 for a model that the key may not use, and a run can do without a helper. The provider's
     * message is not passed on, since it can quote a part of the key.
     */
    private RequestRefused keyRejected(String model, int status) throws RequestRefused, IOException {
        String answer = "HTTP " + status + " from " + upstream.origin() + " for "
                + credentials().keyName();
        return filter.isOwnModel(model)
                ? failRun("the model's provider rejected the key: " + answer
                        + "; check that the key is valid, and may use " + model)
                : RequestRefused.forbidden("the key may not use the helper model " + model + ": " + answer);
    }

    /** Ends the run, because some CLIs would retry for minutes. */
    private RequestRefused failRun(String reason) {
        budget.stop(reason);
        return RequestRefused.forbidden(reason);
    }
}
