package dev.postern.operator.spawner.issues.claims;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.ForgeTextEscaper;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentReport;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.forge.markdown.SafeMarkdown;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended, in the terms of the people on its issue.
 *
 * @param detail the pull request's address, or the reason for a stop or a failure
 * @param commit the one that was pushed
 * @param keptBy the Agent's name, if it has kept work
 */
record RunOutcome(
        Kind kind,
        String detail,
        @Nullable String commit,
        AgentReport report,
        @Nullable String keptBy,
        double costUsd) {
    private static final int MAX_REASON_CHARS = 2000;

    enum Kind {
        DELIVERED,
        UNCHANGED,
        QUESTION,
        STOPPED,
        FAILED
    }

    static RunOutcome failed(String reason) {
        return new RunOutcome(Kind.FAILED, reason, null, AgentReport.NONE, null, 0);
    }

    /** @param mayChangeNothing whether the run has done its job even if it has no commit */
    static RunOutcome of(Agent agent, @Nullable String stopReason, boolean mayChangeNothing) {
        AgentStatus status = agent.getStatus();
        AgentReport report = requireNonNullElse(status.report(), AgentReport.NONE);
        BiFunction<Kind, String, RunOutcome> outcome = (kind, detail) -> new RunOutcome(
                kind,
                detail,
                Optional.ofNullable(status.delivery())
                        .map(DeliveryStatus::commit)
                        .orElse(null),
                report,
                status.holdsKeptWork() ? agent.getMetadata().getName() : null,
                status.costUsd());
        if (status.prUrl() != null) {
            return outcome.apply(Kind.DELIVERED, status.prUrl());
        }
        if (stopReason != null) {
            return outcome.apply(Kind.STOPPED, stopReason);
        }
        if (status.failureReason() != null) {
            return outcome.apply(report.question().isBlank() ? Kind.FAILED : Kind.QUESTION, status.failureReason());
        }
        return outcome.apply(mayChangeNothing ? Kind.UNCHANGED : Kind.FAILED, "the agent committed no change");
    }

    boolean blocksIssue() {
        return kind == Kind.QUESTION || kind == Kind.FAILED;
    }

    /** Postern's own sentence comes first, so no text of the agent's can start a comment, and be taken for a command. */
    String describe() {
        return switch (kind) {
                    case DELIVERED ->
                        "The changes are in " + detail + (commit == null ? "" : ", up to the commit " + commit) + ".";
                    case UNCHANGED -> "The agent changed no code.";
                    case QUESTION -> "The agent needs an answer before it can go on:\n\n" + quoted(report.question());
                    case STOPPED -> "Postern has stopped the run, because " + detail + ".";
                    case FAILED -> "The run ended without a result. The reason is:\n\n" + reason().strip();
                }
                + (keptBy == null ? "" : "\n\nWork that was not pushed is kept in the Agent `" + keptBy + "`.");
    }

    /** The agent's words are left out after a failure, because they may claim work that was not delivered. */
    String describeWith(String answer) {
        String words = Stream.of(answer, report.reply(), report.summary())
                .filter(text -> !text.isBlank())
                .findFirst()
                .orElse("");
        return (kind == Kind.DELIVERED || kind == Kind.UNCHANGED) && !words.isEmpty()
                ? describe() + " The agent says:\n\n" + quoted(words)
                : describe();
    }

    String reason() {
        return ForgeTextEscaper.codeBlock(new SecretMasker().apply(detail), MAX_REASON_CHARS);
    }

    private static String quoted(String words) {
        return SafeMarkdown.of(words)
                .lines()
                .map(line -> ("> " + line).stripTrailing())
                .collect(joining("\n"));
    }
}
