package dev.postern.archive.console.view;

import dev.postern.archive.store.RunQueries;
import dev.postern.crds.agent.AgentReport;
import dev.postern.crds.agent.AgentSource;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.Event;
import io.fabric8.kubernetes.api.model.Condition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A run's page.
 *
 * @param diff null if the archive has none
 * @param related the runs on the same branch, oldest first
 * @param canAct whether the viewer's plugin can carry out an action
 */
public record RunView(
        RunRecord record,
        AgentSpec spec,
        AgentStatus status,
        Timeline timeline,
        @Nullable DiffView diff,
        List<RunSummary> related,
        boolean canAct) {

    public RunSummary run() {
        return record.summary();
    }

    public boolean hasEnded() {
        return run().outcome().hasEnded();
    }

    public String headline() {
        if (run().outcome() == RunSummary.Outcome.DELETED) {
            return "The Agent was deleted before its run ended";
        }
        return run().reason().isEmpty() ? "Starting" : Format.words(run().reason());
    }

    /** The message of an opened pull request is only its address, which the page has as a link. */
    public String message() {
        if (run().outcome() == RunSummary.Outcome.DELETED) {
            return "";
        }
        if (wasHeld()) {
            return "The work has since been published, replaced or turned down.";
        }
        String message = run().prUrl() != null && run().outcome() == RunSummary.Outcome.SUCCEEDED
                ? Optional.ofNullable(status.delivery())
                        .map(DeliveryStatus::reason)
                        .orElse("")
                : status.conditions().stream()
                        .findFirst()
                        .map(Condition::getMessage)
                        .or(() -> Optional.ofNullable(status.failureReason()))
                        .orElse("");
        return Format.text(message);
    }

    /** Returns HTML from the manual. */
    public Optional<String> advice() {
        return Advice.forRun(run().reason())
                .filter(_ ->
                        run().outcome() == RunSummary.Outcome.FAILED || run().outcome() == RunSummary.Outcome.WAITING);
    }

    public boolean hasKeptWork() {
        return hasEnded() && (record.work() != null || status.holdsKeptWork());
    }

    public boolean canCancel() {
        return canAct && !hasEnded();
    }

    /** A run that has pushed cannot be retried, because the new run would be refused the same branch. */
    public boolean canRetry() {
        return canAct && hasEnded() && spec.redeliver() == null && run().prUrl() == null && !wasHeld();
    }

    public boolean canRedeliver() {
        return canAct && hasKeptWork() && spec.redeliver() == null && !status.hasHeldWork();
    }

    /** A campaign's held work is approved in its review. */
    public boolean canApprove() {
        return canAct
                && run().held()
                && run().campaign().isEmpty()
                && diff != null
                && record.work() != null
                && diff.showsKept(String.valueOf(record.work().description().commit()));
    }

    private boolean wasHeld() {
        return status.hasHeldWork() && !run().held();
    }

    public String action(String name) {
        return Address.of("runs", run().namespace(), run().name(), name).href();
    }

    public Address log(String container) {
        return Address.of("runs", run().namespace(), run().uid(), "logs", container);
    }

    public Address outputOf(Event.Check check) {
        return Address.of("runs", run().namespace(), run().uid(), "check")
                .with("round", check.round())
                .with("name", check.name());
    }

    public Optional<AgentSource.Issue> issue() {
        Map<String, String> annotations = new HashMap<>();
        record.agent().at("/metadata/annotations").forEachEntry((name, value) -> annotations.put(name, value.asText()));
        return AgentSource.Issue.read(annotations, spec.parameters());
    }

    /** The agent's own words. */
    public String summary() {
        return Format.text(Optional.ofNullable(status.report())
                .map(AgentReport::summary)
                .or(() -> Optional.ofNullable(record.work()).map(StoredWork::summary))
                .orElse(""));
    }

    public List<String> missing() {
        return hasEnded()
                ? record.missing().stream()
                        .filter(what -> !what.equals(RunQueries.NOT_CLOSED))
                        .toList()
                : List.of();
    }
}
