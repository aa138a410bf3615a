package dev.postern.cli.output;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.protocol.archive.RunSummary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out Agents as the table that {@code list} prints. */
public final class RunTable {
    private static final List<String> HEADER =
            List.of("NAMESPACE", "NAME", "STATION", "PHASE", "AGE", "DURATION", "TOKENS", "COST", "PULL REQUEST");
    private static final List<String> ARCHIVE_HEADER =
            List.of("NAMESPACE", "NAME", "RECIPE", "REPOSITORY", "OUTCOME", "CREATED", "COST", "PULL REQUEST");
    private static final String NONE = Table.NONE;

    private RunTable() {}

    public static List<String> lines(List<Agent> agents, boolean withNamespace, Instant now) {
        return lines(HEADER, agents.stream().map(agent -> row(agent, now)), withNamespace);
    }

    public static List<String> ofArchive(List<RunSummary> runs, boolean withNamespace) {
        return lines(ARCHIVE_HEADER, runs.stream().map(RunTable::row), withNamespace);
    }

    private static List<String> lines(List<String> header, Stream<List<String>> rows, boolean withNamespace) {
        int first = withNamespace ? 0 : 1;
        return Table.lines(header.subList(first, header.size()), rows.map(row -> row.subList(first, row.size())));
    }

    private static List<String> row(RunSummary run) {
        return Stream.of(
                        run.namespace(),
                        run.name(),
                        run.recipe(),
                        run.repo(),
                        outcome(run),
                        run.createdAt(),
                        run.costUsd() == 0 ? "" : Text.dollars(run.costUsd()),
                        pullRequest(run))
                .map(Table::orNone)
                .toList();
    }

    private static List<String> row(Agent agent, Instant now) {
        AgentStatus status = agent.getStatus();
        Instant end = status.completedAt() == null ? now : Instant.parse(status.completedAt());
        return List.of(
                agent.getMetadata().getNamespace(),
                agent.getMetadata().getName(),
                requireNonNullElse(status.station(), agent.getSpec().stationRef()),
                phase(agent),
                elapsed(agent.getMetadata().getCreationTimestamp(), now),
                status.startedAt() == null ? NONE : elapsed(status.startedAt(), end),
                status.usage() == null ? NONE : Long.toString(totalTokens(status.usage())),
                cost(status.usage()),
                requireNonNullElse(status.prUrl(), NONE));
    }

    private static String outcome(RunSummary run) {
        boolean showsReason =
                run.outcome() == RunSummary.Outcome.FAILED && !run.reason().isEmpty();
        return Json.MAPPER.convertValue(run.outcome(), String.class) + (showsReason ? " (" + run.reason() + ")" : "");
    }

    private static String pullRequest(RunSummary run) {
        return run.prUrl() == null
                ? ""
                : run.prUrl() + " (" + String.valueOf(run.prState()).toLowerCase(Locale.ROOT) + ")";
    }

    private static String phase(Agent agent) {
        AgentStatus.Phase phase = agent.getStatus().phase();
        return Json.MAPPER.convertValue(phase, String.class)
                + agent.reason()
                        .filter(reason -> phase != AgentStatus.Phase.SUCCEEDED || reason == Reason.WORK_HELD)
                        .map(reason -> " (" + reason + ")")
                        .orElse(agent.getStatus().hasFailedCheck() ? " (checks failed)" : "");
    }

    /** With a model that has no price, the cost is an upper bound. */
    private static String cost(AgentStatus.@Nullable Usage usage) {
        return usage == null || usage.costUsd() == null
                ? NONE
                : (usage.unpricedModels().isEmpty() ? "" : "~") + Text.dollars(usage.costUsd());
    }

    private static long totalTokens(AgentStatus.Usage usage) {
        return usage.inputTokens() + usage.outputTokens() + usage.cachedTokens() + usage.estimatedTokens();
    }

    /** Shows the two largest units, as in {@code 3h12m}. */
    private static String elapsed(String from, Instant to) {
        Duration time = Duration.between(Instant.parse(from), to);
        if (time.isNegative()) {
            // The local clock is behind the cluster's.
            return "0s";
        }
        if (time.toDays() > 0) {
            return time.toDays() + "d" + time.toHoursPart() + "h";
        }
        if (time.toHours() > 0) {
            return time.toHours() + "h" + time.toMinutesPart() + "m";
        }
        return (time.toMinutes() > 0 ? time.toMinutes() + "m" : "") + time.toSecondsPart() + "s";
    }
}
