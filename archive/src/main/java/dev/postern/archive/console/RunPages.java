package dev.postern.archive.console;

import dev.postern.archive.console.view.Address;
import dev.postern.archive.console.view.DiffView;
import dev.postern.archive.console.view.Format;
import dev.postern.archive.console.view.LogView;
import dev.postern.archive.console.view.PartWindow;
import dev.postern.archive.console.view.RunPageView;
import dev.postern.archive.console.view.RunView;
import dev.postern.archive.console.view.Timeline;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.PartStore;
import dev.postern.archive.store.RunQueries;
import dev.postern.common.text.Json;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummary;
import io.javalin.http.NotFoundResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A run's page, and the further pieces of its logs and its diff. */
record RunPages(Database database, PartStore parts, InstantSource clock) {
    private static final String AGENT = "agent";
    private static final String VERIFIER = "verifier";
    private static final int PIECE_BYTES = 64 << 10;
    private static final int FILES_AT_ONCE = 20;

    /** A page that follows a log skips to its end if it is further behind than this. */
    private static final int MAX_LAG_BYTES = 1 << 20;

    /** How much of each log is searched for the steps of the timeline. */
    private static final int TIMELINE_BYTES = 512 << 10;

    /** For this long after a run's end, the operator may still add to its record. */
    private static final Duration CLOSING = Duration.ofMinutes(1);

    void run(Visit visit) throws IOException {
        RunRecord record =
                find(visit, visit.address().find("uid").orElse(visit.request().pathParam("run")));
        RunView view = viewOf(visit, record);
        boolean isChanging = isChanging(record);
        LogView transcript = visit.isFromScript()
                ? new LogView(view.log(AGENT), PartWindow.EMPTY, false, 0)
                : logOf(record, AGENT, Address.of(), view.hasEnded() ? Long.MAX_VALUE : 0);
        visit.sendPage(
                Format.taskOf(record.summary()),
                "run",
                new RunPageView(view, transcript),
                isChanging ? 2 : 15,
                "outcome",
                "timeline",
                "changes",
                "checks",
                "logs",
                "details");
    }

    /** The parameters {@code from} and {@code to} limit the log to a range of bytes, such as the output of one check. */
    void log(Visit visit) throws IOException {
        RunRecord record = find(visit, visit.request().pathParam("run"));
        String container = visit.request().pathParam("container");
        Address address = visit.address();
        boolean follows = address.find("follow").isPresent();
        LogView log = logOf(
                record,
                container,
                address,
                address.find("end").isPresent() ? 0 : follows ? MAX_LAG_BYTES : Long.MAX_VALUE);
        if (follows && log.isGrowing() && log.window().lines().isEmpty()) {
            visit.sendNoChange();
        } else {
            visit.sendFragment("log", Map.of("log", log, "follows", follows));
        }
    }

    void check(Visit visit) throws IOException {
        RunRecord record = find(visit, visit.request().pathParam("run"));
        Address address = visit.address();
        PartStore.Content log = contentOf(record, VERIFIER).orElse(null);
        CheckOutput output = log == null
                ? new CheckOutput(0, 0)
                : CheckOutput.find(parts, log, Integer.parseInt(address.get("round")), address.get("name"));
        Address range = Address.of().with("from", output.start()).with("to", output.end());
        visit.sendFragment("log", Map.of("log", logOf(record, VERIFIER, range, Long.MAX_VALUE)));
    }

    void diff(Visit visit) throws IOException {
        RunRecord record = find(visit, visit.request().pathParam("run"));
        DiffView diff = diffOf(record, visit.address().number("offset", 0))
                .orElseThrow(() -> new NotFoundResponse("The archive has no diff of this run."));
        visit.sendFragment("diff", Map.of("diff", diff));
    }

    RunView viewOf(Visit visit, RunRecord record) throws IOException {
        AgentStatus status = Json.MAPPER.treeToValue(record.agent().withObject("/status"), AgentStatus.class);
        return new RunView(
                record,
                Json.MAPPER.treeToValue(record.agent().withObject("/spec"), AgentSpec.class),
                status,
                new Timeline(
                        record.summary(),
                        status,
                        beginningOf(record, "init"),
                        beginningOf(record, AGENT),
                        beginningOf(record, "courier")),
                diffOf(record, 0).orElse(null),
                new RunQueries(database, visit.viewer().scope()).onBranchOf(record.summary()),
                visit.namespace().isPresent());
    }

    private RunRecord find(Visit visit, String nameOrUid) {
        return new RunQueries(database, visit.viewer().scope())
                .find(visit.request().pathParam("namespace"), nameOrUid)
                .orElseThrow(
                        () -> new NotFoundResponse(
                                "This run has no record, or you may not read it. If it has only just been created, it will appear here in a moment."));
    }

    private boolean isChanging(RunRecord record) {
        String end = record.summary().endedAt();
        return end == null || Instant.parse(end).plus(CLOSING).isAfter(clock.instant());
    }

    /** @param maxLag if more than this is left, only the end is shown */
    private LogView logOf(RunRecord record, String container, Address wanted, long maxLag) throws IOException {
        RunSummary run = record.summary();
        Address source = Address.of("runs", run.namespace(), run.uid(), "logs", container)
                .with("from", wanted.get("from"))
                .with("to", wanted.get("to"));
        Optional<RunRecord.Part> log = record.part(container).filter(RunRecord.Part::isLog);
        boolean isGrowing = wanted.find("to").isEmpty()
                && log.map(part -> !part.complete() && isChanging(record))
                        .orElse(record.missing().contains(RunQueries.NOT_CLOSED));
        PartStore.Content content = log.flatMap(_ -> contentOf(record, container))
                .map(whole -> whole.upTo(wanted.number("to", Long.MAX_VALUE)))
                .orElse(null);
        if (content == null) {
            return new LogView(source, PartWindow.EMPTY, isGrowing, 0);
        }
        long offset = wanted.number("offset", wanted.number("from", 0));
        long start = content.bytes() - offset > maxLag
                ? Math.max(offset, PartWindow.startOfTail(parts, content, PIECE_BYTES))
                : offset;
        return new LogView(
                source,
                PartWindow.at(parts, content, start, PIECE_BYTES, Integer.MAX_VALUE),
                isGrowing,
                start - offset);
    }

    private Optional<DiffView> diffOf(RunRecord record, long offset) throws IOException {
        RunSummary run = record.summary();
        PartStore.Content diff = contentOf(record, RunRecord.Part.DIFF).orElse(null);
        return diff == null
                ? Optional.empty()
                : Optional.of(new DiffView(
                        Address.of("runs", run.namespace(), run.uid(), "diff"),
                        PartWindow.at(parts, diff, offset, PIECE_BYTES, FILES_AT_ONCE)));
    }

    private List<String> beginningOf(RunRecord record, String container) throws IOException {
        PartStore.Content log = contentOf(record, container).orElse(null);
        return log == null
                ? List.of()
                : PartWindow.at(parts, log, 0, TIMELINE_BYTES, Integer.MAX_VALUE)
                        .lines();
    }

    private Optional<PartStore.Content> contentOf(RunRecord record, String part) {
        return record.part(part).flatMap(_ -> parts.find(record.summary().uid(), part));
    }
}
