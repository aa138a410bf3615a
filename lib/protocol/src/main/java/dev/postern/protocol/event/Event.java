package dev.postern.protocol.event;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.protocol.command.ShellStep;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One JSON object on a line of a container's stdout. The constructors refuse null for a required field, so a line that lacks one is
 * not read as an event.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Event.Lifecycle.class, name = "lifecycle"),
    @JsonSubTypes.Type(value = Event.Round.class, name = "round"),
    @JsonSubTypes.Type(value = Event.Check.class, name = "check"),
    @JsonSubTypes.Type(value = Event.Delivery.class, name = "delivery"),
    @JsonSubTypes.Type(value = Event.File.class, name = "file"),
    @JsonSubTypes.Type(value = Event.Usage.class, name = "usage"),
    @JsonSubTypes.Type(value = Event.Network.class, name = "network"),
    @JsonSubTypes.Type(value = Event.Report.class, name = "report"),
    @JsonSubTypes.Type(value = Event.Chunk.class, name = "chunk"),
    @JsonSubTypes.Type(value = Event.Kept.class, name = "kept")
})
public sealed interface Event {
    /** In a log, the events of steps have this field, with the milliseconds since the Unix epoch. */
    String TIME = "timeMillis";

    /** The last event of this type in a log or a termination message. */
    static <T extends Event> Optional<T> last(String log, Class<T> type) {
        return all(log, type).reduce((_, later) -> later);
    }

    static <T extends Event> Stream<T> all(String log, Class<T> type) {
        return Stream.of(log.split("\n"))
                .filter(line -> line.startsWith("{\"kind\":"))
                .flatMap(line -> Json.parse(line, type).stream());
    }

    /** It looks only at the start of the line, so it also recognizes an event that was cut short. */
    static boolean isAboutKeptWork(String line) {
        return line.startsWith("{\"kind\":\"chunk\"") || line.startsWith("{\"kind\":\"kept\"");
    }

    static boolean isReport(String line) {
        return line.startsWith("{\"kind\":\"report\"");
    }

    enum Phase {
        @JsonProperty("init")
        INIT,
        @JsonProperty("setup")
        SETUP,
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
        /** The courier logs this when the other containers have connected, and each time the work goes back to the agent. */
        public static final Lifecycle AGENTS_TURN = of(Phase.AGENT, Progress.RUNNING, null);

        public Lifecycle {
            requireNonNull(phase);
            requireNonNull(status);
        }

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

        /** The steps of init and the courier. In other events, {@code tool} names the agent CLI. */
        public enum Step {
            CLONE(Phase.INIT, "git"),
            CHECK(Phase.DELIVERY, "checks"),
            PUSH(Phase.DELIVERY, "push");

            private final Phase phase;
            private final String tool;

            Step(Phase phase, String tool) {
                this.phase = phase;
                this.tool = tool;
            }
        }

        public static Lifecycle running(Step step) {
            return of(step.phase, Progress.RUNNING, step.tool);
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

        public Optional<Step> step() {
            return Stream.of(Step.values())
                    .filter(step -> step.tool.equals(tool))
                    .findFirst();
        }
    }

    /** The agent starts another round, because its work was not accepted. */
    record Round(int round, int maxRounds, String reason) implements Event {
        public Round {
            requireNonNull(reason);
        }
    }

    /**
     * The start or the end of a step in the verifier.
     *
     * @param round 0 for the setup before the agent starts
     * @param reason how it failed, such as "exited with code 1"
     * @param firstError the line of its output that best explains the failure; untrusted, as the output is
     * @param output the part of its output that explains the failure
     */
    record Check(
            int round,
            String name,
            Lifecycle.Progress status,
            @Nullable Long seconds,
            @Nullable String reason,
            @Nullable String firstError,
            @Nullable String output)
            implements Event {
        public Check {
            requireNonNull(name);
            requireNonNull(status);
        }

        public static Check started(int round, String name) {
            return new Check(round, name, Lifecycle.Progress.STARTED, null, null, null, null);
        }

        public CheckResult result() {
            return new CheckResult(name, status == Lifecycle.Progress.SUCCEEDED, requireNonNullElse(seconds, 0L));
        }

        /** Such as "the check test". */
        public String title() {
            return name.equals(ShellStep.SETUP) ? "the setup" : "the check " + name;
        }

        /** Such as "the check test exited with code 1". */
        public String failure() {
            return title() + " " + reason;
        }

        public String failureWithError() {
            return failure() + (firstError == null ? "" : ": " + firstError);
        }
    }

    /** A file of {@code output.watch}, with either its content or the reason why it has none. */
    record File(
            String event,
            String path,
            @Nullable String content,
            @Nullable Problem reason) implements Event {
        public File {
            requireNonNull(event);
            requireNonNull(path);
        }

        public enum Problem {
            MISSING("missing"),
            TOO_LARGE("too-large"),
            UNREADABLE("unreadable");

            private final String value;

            Problem(String value) {
                this.value = value;
            }

            @JsonValue
            public String value() {
                return value;
            }
        }
    }

    /**
     * The tokens that the gateway has counted so far.
     *
     * @param inputTokens without those that were read from the provider's cache, which are {@code cachedTokens}
     * @param estimatedTokens for the calls that ended without the provider's count
     * @param cacheWriteTokens the part of {@code inputTokens} that was written to the provider's cache
     * @param costUsd from the counts and the chart's prices
     * @param unpricedModels the models that have no price, and were counted at their provider's highest
     */
    record Usage(
            long inputTokens,
            long outputTokens,
            long cachedTokens,
            long estimatedTokens,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long cacheWriteTokens,
            @Nullable Double costUsd,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> unpricedModels)
            implements Event {
        public static final Usage NONE = new Usage(0, 0, 0, 0, 0, 0.0, List.of());

        /** The whole event must fit into a termination message. */
        private static final int MAX_UNPRICED_MODELS = 5;

        public Usage {
            unpricedModels = List.copyOf(requireNonNullElse(unpricedModels, List.of()));
        }

        public long total() {
            return inputTokens + outputTokens + cachedTokens + estimatedTokens;
        }

        public double cost() {
            return requireNonNullElse(costUsd, 0.0);
        }

        /** The cost is rounded to a billionth of a dollar, which removes the errors of binary fractions. */
        public Usage plus(Usage other) {
            return new Usage(
                    inputTokens + other.inputTokens,
                    outputTokens + other.outputTokens,
                    cachedTokens + other.cachedTokens,
                    estimatedTokens + other.estimatedTokens,
                    cacheWriteTokens + other.cacheWriteTokens,
                    Math.rint((cost() + other.cost()) * 1e9) / 1e9,
                    Stream.concat(unpricedModels.stream(), other.unpricedModels.stream())
                            .distinct()
                            .limit(MAX_UNPRICED_MODELS)
                            .toList());
        }
    }

    /**
     * The hosts that the gateway's proxy has connected to and has refused, each with its number of connections.
     *
     * @param unlisted the number of connections to further hosts, for which the event had no room
     */
    record Network(
            Map<String, Long> reached,
            Map<String, Long> refused,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) long unlisted)
            implements Event {
        public static final Network NONE = new Network(Map.of(), Map.of(), 0);

        public Network {
            reached.values().forEach(Objects::requireNonNull);
            refused.values().forEach(Objects::requireNonNull);
        }
    }

    /** The agent's summary and reply. They do not fit into a termination message, so the delivery event only says that the log has them. */
    record Report(String summary, AgentReply reply) implements Event {
        public Report {
            requireNonNull(summary);
            requireNonNull(reply);
        }
    }

    /** A part of a {@link KeptFile}. The digest covers the whole file. */
    record Chunk(String file, int index, String sha256, String data) implements Event {
        public Chunk {
            requireNonNull(file);
            requireNonNull(sha256);
            requireNonNull(data);
        }
    }

    /** Follows the chunks of a complete copy of the work so far. It counts only if the courier reports no delivery event. */
    record Kept(KeptWork work) implements Event {
        public Kept {
            requireNonNull(work);
        }
    }

    /**
     * The result of a delivery. Create one with a factory method.
     *
     * @param reason for people: why it was skipped or failed, or what went wrong after the pull request was opened
     * @param code for programs: set for the results that need handling of their own
     * @param cause the kind of a failure
     * @param kept null if there was no undelivered work
     * @param rounds how often work was submitted
     * @param checks the results for the last commit that the verifier checked
     * @param reported whether a {@link Report} precedes this event
     */
    @RecordBuilder
    record Delivery(
            Outcome status,
            @Nullable String url,
            @Nullable String reason,
            @Nullable Code code,
            @Nullable Cause cause,
            @Nullable ChangeSummary change,
            @Nullable Integer uncommittedFiles,
            @Nullable KeptWork kept,
            @Nullable Integer rounds,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<CheckResult> checks,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean reported)
            implements Event {
        /** Users match this text in {@code status.delivery.reason}, so it must not change. */
        private static final String NO_NEW_COMMITS_REASON = "no new commits";

        public enum Outcome {
            @JsonProperty("opened")
            OPENED,
            @JsonProperty("held")
            HELD,
            @JsonProperty("skipped")
            SKIPPED,
            @JsonProperty("failed")
            FAILED
        }

        public enum Cause {
            @JsonProperty("policy")
            POLICY,
            @JsonProperty("checks")
            CHECKS,
            @JsonProperty("verifier")
            VERIFIER,
            @JsonProperty("credential")
            CREDENTIAL,
            @JsonProperty("unavailable")
            UNAVAILABLE,
            @JsonProperty("refused")
            REFUSED,
            @JsonProperty("lost")
            LOST
        }

        public enum Code {
            /** The agent changed nothing. This is the only skipped delivery whose run succeeds. */
            @JsonProperty("no-new-commits")
            NO_NEW_COMMITS,
            /** The courier stopped waiting for a request, which the forge may still carry out. */
            @JsonProperty("stopped-during-push")
            STOPPED_DURING_PUSH
        }

        public Delivery {
            requireNonNull(status);
            checks = List.copyOf(requireNonNullElse(checks, List.of()));
            // A run can span an upgrade, and a courier from before the field `code` reports only the text.
            if (code == null && status == Outcome.SKIPPED && NO_NEW_COMMITS_REASON.equals(reason)) {
                code = Code.NO_NEW_COMMITS;
            }
        }

        public static Delivery opened(String url, ChangeSummary change) {
            return of(Outcome.OPENED).url(url).change(change).build();
        }

        /** @param change names the commit as the agent made it, which the kept work must end in */
        public static Delivery held(ChangeSummary change) {
            return of(Outcome.HELD).change(change).build();
        }

        /** For a pull request that the operator found on the forge, because the courier did not report it. */
        public static Delivery recovered(String url) {
            return of(Outcome.OPENED)
                    .url(url)
                    .build()
                    .withReason("the courier's result was lost, but the operator found the pull request on the forge");
        }

        public static Delivery skipped(String reason) {
            return of(Outcome.SKIPPED).build().withReason(reason);
        }

        public static Delivery noNewCommits() {
            return of(Outcome.SKIPPED).code(Code.NO_NEW_COMMITS).build().withReason(NO_NEW_COMMITS_REASON);
        }

        public static Delivery withoutAgentResult() {
            String reason = "the agent's container ended without a result";
            return skipped(reason).withKept(KeptWork.lost(reason));
        }

        public static Delivery failed(Cause cause, String reason) {
            return of(Outcome.FAILED).cause(cause).build().withReason(reason);
        }

        public static Delivery stoppedDuringPush() {
            return of(Outcome.FAILED)
                    .code(Code.STOPPED_DURING_PUSH)
                    .cause(Cause.LOST)
                    .build()
                    .withReason("the run was stopped after its push had begun");
        }

        /** For a courier that failed or vanished before it could keep the work. */
        public static Delivery lost(String reason) {
            return failed(Cause.LOST, reason).withKept(KeptWork.lost(reason));
        }

        private static EventDeliveryBuilder of(Outcome status) {
            return EventDeliveryBuilder.builder().status(status);
        }

        /** Whether every commit that needed delivering was delivered or held. */
        public boolean succeeded() {
            return status == Outcome.OPENED || status == Outcome.HELD || code == Code.NO_NEW_COMMITS;
        }

        public boolean holdsKeptWork() {
            return kept != null && kept.commit() != null;
        }

        /** Turns a held delivery into a failed one if the stored work is not exactly what passed the checks. */
        public Delivery failedIfHeldWorkIsIncomplete() {
            boolean isComplete =
                    kept != null && change != null && change.commit().equals(kept.commit());
            if (status != Outcome.HELD || isComplete) {
                return this;
            }
            return copy().status(Outcome.FAILED)
                    .cause(Cause.UNAVAILABLE)
                    .reason("the work passed its checks, but could not be held, because not all of it was stored")
                    .url(null)
                    .code(null)
                    .change(null)
                    .build();
        }

        public Delivery withReason(String text) {
            return copy().reason(Text.singleLine(text)).build();
        }

        public Delivery withUncommittedFiles(int count) {
            return copy().uncommittedFiles(count == 0 ? null : count).build();
        }

        public Delivery withKept(KeptWork work) {
            return copy().kept(work).build();
        }

        public Delivery withRounds(int count, List<CheckResult> results) {
            return copy().rounds(count == 0 ? null : count).checks(results).build();
        }

        public Delivery withReport() {
            return copy().reported(true).build();
        }

        private EventDeliveryBuilder copy() {
            return EventDeliveryBuilder.builder(this);
        }
    }
}
