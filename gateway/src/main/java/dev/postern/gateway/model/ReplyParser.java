package dev.postern.gateway.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.common.text.Json;
import dev.postern.gateway.budget.ModelRequest;
import dev.postern.gateway.budget.PriceList;
import dev.postern.protocol.event.Event;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one reply to its end, for the provider's own count of tokens and for an error in place of an answer. */
final class ReplyParser {
    private static final byte[] DATA = "data:".getBytes(UTF_8);
    private static final byte[] OBJECT = {'{'};
    private static final ObjectReader ONE_VALUE =
            Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** A stream can begin with these events although the provider then refuses the call. */
    private static final Set<String> PREAMBLE =
            Set.of("message_start", "ping", "keepalive", "response.created", "response.queued", "response.in_progress");

    private final Provider provider;
    private final PriceList prices;
    private final ModelRequest request;
    private final Runnable onAnswer;
    private final Consumer<Event.Usage> onUsage;
    private final ObjectNode usage = Json.MAPPER.createObjectNode();
    private String answeringModel = "";
    private String tier = "";
    private String eventType = "";
    private boolean hasAnswer;
    private boolean complete;
    private boolean lacksFinishReason;
    private @Nullable String error;

    /**
     * @param onAnswer is called when the provider begins to answer, and so has not refused the call
     * @param onUsage receives the call's total so far
     */
    ReplyParser(
            Provider provider,
            PriceList prices,
            ModelRequest request,
            Runnable onAnswer,
            Consumer<Event.Usage> onUsage) {
        this.provider = provider;
        this.prices = prices;
        this.request = request;
        this.onAnswer = onAnswer;
        this.onUsage = onUsage;
    }

    /** Whether the reply had its final counts. */
    boolean isComplete() {
        return complete;
    }

    /** Whether it ended in an error, or before Google's last event. */
    boolean hasBrokenOff() {
        return error != null || lacksFinishReason;
    }

    /** Returns the error if the reply had one before any answer. */
    Optional<String> refusal() {
        return Optional.ofNullable(error).filter(_ -> !hasAnswer);
    }

    /** Takes server-sent events and plain JSON alike, whatever the reply's content type is. */
    void read(InputStream reply) throws IOException {
        LineStream lineStream = new LineStream(reply);
        lineStream.skipWhitespace();
        if (lineStream.startsWith(OBJECT) || lineStream.startsWith(new byte[] {'['})) {
            readEvent(lineStream.rest());
            lineStream.rest().transferTo(OutputStream.nullOutputStream());
            return;
        }
        do {
            // Google writes an error into a stream as plain JSON.
            if (lineStream.startsWith(OBJECT)) {
                error = new String(lineStream.rest().readNBytes(ProviderErrors.MAX_BYTES), UTF_8);
                lineStream.rest().transferTo(OutputStream.nullOutputStream());
            } else if (lineStream.startsWith(DATA)) {
                lineStream.skipNBytes(DATA.length);
                readEvent(lineStream);
            }
        } while (lineStream.nextLine());
    }

    private void readEvent(InputStream json) throws IOException {
        eventType = "";
        try (JsonParser parser = JsonFieldWalker.JSON.createParser(json)) {
            if (parser.nextToken() != null) {
                JsonFieldWalker.walk(parser, "", this::visit);
            }
        } catch (JsonProcessingException | CharConversionException _) {
            // A closing [DONE] is not JSON. If a malformed event held the counts, the usage stays incomplete.
        }
        if (eventType.equals("error") || eventType.equals("response.failed")) {
            error = requireNonNullElse(error, eventType);
        }
        if (!hasAnswer && error == null && !PREAMBLE.contains(eventType)) {
            hasAnswer = true;
            onAnswer.run();
        }
    }

    private boolean visit(String path, JsonParser value) throws IOException {
        if (provider.isUsage(path) && value.hasToken(JsonToken.START_OBJECT)) {
            ONE_VALUE.<JsonNode>readTree(value).forEachEntry((name, count) -> {
                // A later event may leave out a count, or give it as null or 0.
                if (!count.isNull()
                        && !(count.isNumber()
                                && count.asLong() < usage.path(name).asLong())) {
                    usage.set(name, count);
                }
            });
            Event.Usage soFar = priced();
            complete |= provider.isFinalUsage(path) && soFar.total() > 0;
            onUsage.accept(soFar);
            return false;
        }
        switch (path) {
            case ".type" -> eventType = value.getText();
            case ".error", ".response.error", ".code" ->
                error = ONE_VALUE.readTree(value).toString();
            case ".model", ".message.model", ".response.model", ".modelversion" -> answeringModel = value.getText();
            case ".servicetier", ".response.servicetier" -> tier = value.getText();
            case ".candidates" -> lacksFinishReason |= !hasAnswer;
            case ".candidates.finishreason" -> lacksFinishReason = false;
            default -> {}
        }
        return path.equals(".message") || path.equals(".response") || path.equals(".candidates");
    }

    /** After a fallback, only Anthropic's list of iterations has the tokens of every model that was tried. */
    private Event.Usage priced() {
        double reportedFactor = Stream.of(
                        tier,
                        usage.path("speed").asText(),
                        usage.path("inference_geo").asText())
                .mapToDouble(provider::priceFactor)
                .reduce(1, (one, other) -> one * other);
        double factor = Math.max(request.priceFactor(), reportedFactor);
        Event.Usage whole = prices.usage(List.of(request.model(), answeringModel), provider.counts(usage), factor);
        Event.Usage ofIterations = usage.path("iterations")
                .valueStream()
                .map(part -> prices.usage(
                        List.of(part.path("model").asText(request.model()), answeringModel),
                        provider.counts(part),
                        factor))
                .reduce(Event.Usage.NONE, Event.Usage::plus);
        return ofIterations.total() >= whole.total() && usage.has("iterations") ? ofIterations : whole;
    }
}
