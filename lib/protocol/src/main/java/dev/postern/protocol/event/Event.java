package dev.postern.protocol.event;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One JSON object on a line of a container's stdout. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Event.Lifecycle.class, name = "lifecycle"),
    @JsonSubTypes.Type(value = Event.Delivery.class, name = "delivery"),
    @JsonSubTypes.Type(value = Event.File.class, name = "file"),
    @JsonSubTypes.Type(value = Event.Usage.class, name = "usage"),
    @JsonSubTypes.Type(value = Event.Chunk.class, name = "chunk"),
    @JsonSubTypes.Type(value = Event.Kept.class, name = "kept")
})
public sealed interface Event {
    /** The last event of this type in a log or a termination message. */
    static <T extends Event> Optional<T> last(String log, Class<T> type) {
        return all(log, type).reduce((_, later) -> later);
    }

    static <T extends Event> Stream<T> all(String log, Class<T> type) {
        return Stream.of(log.split("\n"))
                .filter(line -> line.startsWith("{\"kind\":"))
                .flatMap(line -> Json.parse(line, type).stream());
    }

    enum Phase {
        @JsonProperty("init")
        INIT,
        @JsonProperty("agent")
        AGENT,
        @JsonProperty("delivery")
        DELIVERY
    }

    record Lifecycle(
            Phase phase,
            Progress status,
            @Nullable String tool,
            @Nullable String reason,
            @Nullable Integer exitCode) implements Event {
        public enum Progress {
            @JsonProperty("started")
            STARTED,
            @JsonProperty("running")
            RUNNING,
            @JsonProperty("succeeded")
            SUCCEEDED,
            @JsonProperty("failed")
            FAILED
        }

        public static Lifecycle of(Phase phase, Progress status, @Nullable String tool) {
            return new Lifecycle(phase, status, tool, null, status == Progress.SUCCEEDED ? 0 : null);
        }

        public static Lifecycle retrying(Phase phase, String reason) {
            return new Lifecycle(phase, Progress.RUNNING, null, Text.singleLine(reason), null);
        }

        public static Lifecycle failed(Phase phase, String reason, int exitCode) {
            return new Lifecycle(phase, Progress.FAILED, null, Text.singleLine(reason), exitCode);
        }
    }

    /** A file of {@code output.watch}, with either its content or the reason why it has none. */
    record File(
            String event,
            String path,
            @Nullable String content,
            @Nullable String reason) implements Event {}

    /**
     * The gateway's count of the run so far.
     *
     * @param inputTokens without those that were read from the provider's cache, which are {@code cachedTokens}
     * @param estimatedTokens for the calls that ended without the provider's count
     * @param costUsd the CLI's own word
     */
    record Usage(
            long inputTokens,
            long outputTokens,
            long cachedTokens,
            long estimatedTokens,
            @Nullable Double costUsd) implements Event {
        public static final Usage NONE = of(0, 0, 0);

        public static Usage of(long inputTokens, long outputTokens, long cachedTokens) {
            return new Usage(inputTokens, outputTokens, cachedTokens, 0, null);
        }

        public long total() {
            return inputTokens + outputTokens + cachedTokens + estimatedTokens;
        }

        public Usage plus(Usage other) {
            return new Usage(
                    inputTokens + other.inputTokens,
                    outputTokens + other.outputTokens,
                    cachedTokens + other.cachedTokens,
                    estimatedTokens + other.estimatedTokens,
                    null);
        }

        /** With as much estimated as it takes to reach this total. */
        public Usage atLeast(long tokens) {
            return plus(new Usage(0, 0, 0, Math.max(0, tokens - total()), null));
        }

        /** The agent can make its CLI report anything, and status could not hold an infinity. */
        public Usage withCost(@Nullable Double cost) {
            return new Usage(
                    inputTokens,
                    outputTokens,
                    cachedTokens,
                    estimatedTokens,
                    cost != null && cost >= 0 && cost < 1e9 ? cost : null);
        }
    }

    /** A part of a file of kept work; the digest is that of the whole file. */
    record Chunk(String file, int index, String sha256, String data) implements Event {}

    /** Follows the chunks of a complete copy of the work so far. It counts only if the courier reports no delivery event. */
    record Kept(KeptWork work) implements Event {}

    /**
     * @param reason why it was skipped or failed, or what went wrong after it was opened
     * @param cause the kind of a failure
     * @param kept null if there was no undelivered work
     */
    record Delivery(
            Outcome status,
            @Nullable String url,
            @Nullable String reason,
            @Nullable Cause cause,
            @Nullable ChangeSummary change,
            @Nullable Integer uncommittedFiles,
            @Nullable KeptWork kept)
            implements Event {
        /** The one reason for skipping with which a run still succeeds. */
        public static final String NO_NEW_COMMITS = "no new commits";

        /** The forge may still carry out a request that the courier gave up on. */
        public static final String STOPPED_DURING_PUSH = "the run was stopped after its push had begun";

        public enum Outcome {
            @JsonProperty("opened")
            OPENED,
            @JsonProperty("skipped")
            SKIPPED,
            @JsonProperty("failed")
            FAILED
        }

        public enum Cause {
            @JsonProperty("policy")
            POLICY,
            @JsonProperty("credential")
            CREDENTIAL,
            @JsonProperty("unavailable")
            UNAVAILABLE,
            @JsonProperty("refused")
            REFUSED,
            @JsonProperty("lost")
            LOST
        }

        public static Delivery opened(String url, ChangeSummary change) {
            return new Delivery(Outcome.OPENED, url, null, null, change, null, null);
        }

        /** For a pull request that the operator found on the forge. */
        public static Delivery found(String url) {
            return new Delivery(
                    Outcome.OPENED,
                    url,
                    "the courier's report was lost, and the forge has the pull request",
                    null,
                    null,
                    null,
                    null);
        }

        public static Delivery skipped(String reason) {
            return new Delivery(Outcome.SKIPPED, null, Text.singleLine(reason), null, null, null, null);
        }

        public static Delivery failed(Cause cause, String reason) {
            return new Delivery(Outcome.FAILED, null, Text.singleLine(reason), cause, null, null, null);
        }

        /** For a courier that got no further than this, and so kept nothing. */
        public static Delivery lost(String reason) {
            return failed(Cause.LOST, reason).withKept(KeptWork.lost(reason));
        }

        public static Delivery withoutMarker() {
            String reason = "the agent's container ended without a result";
            return skipped(reason).withKept(KeptWork.lost(reason));
        }

        /** Whether every commit that needed delivering was delivered. */
        public boolean succeeded() {
            return status == Outcome.OPENED || (status == Outcome.SKIPPED && NO_NEW_COMMITS.equals(reason));
        }

        public boolean holdsKeptWork() {
            return kept != null && kept.commit() != null;
        }

        public Delivery withReason(String text) {
            return new Delivery(status, url, Text.singleLine(text), cause, change, uncommittedFiles, kept);
        }

        public Delivery withUncommittedFiles(int count) {
            return new Delivery(status, url, reason, cause, change, count == 0 ? null : count, kept);
        }

        public Delivery withKept(KeptWork work) {
            return new Delivery(status, url, reason, cause, change, uncommittedFiles, work);
        }
    }
}
