package dev.postern.cli.output;

import static java.util.Objects.requireNonNullElse;

import dev.postern.client.runs.RunUpdate;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentStatus;
import dev.postern.crds.agent.DeliveryStatus;
import io.fabric8.kubernetes.api.model.Condition;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Prints the progress of a run: what it waits for, its transcript, its outcome and what to do next. */
public final class RunPrinter implements Consumer<RunUpdate> {
    /** An Agent that has no status after this long probably has no operator. */
    private static final Duration EXPECTED_FIRST_STATUS = Duration.ofSeconds(15);

    private static final Set<Reason> SHOWN_BY_LOGS = Set.of(Reason.PREPARING, Reason.AGENT_RUNNING, Reason.DELIVERING);

    private final Consumer<String> logLines;
    private final Runnable endOfLog;
    private final Terminal notes;
    private final SuggestedCommands commands;
    private final Set<String> printedWaits = new HashSet<>();
    private final Instant start = Instant.now();
    private @Nullable String reference;

    private RunPrinter(Consumer<String> logLines, Runnable endOfLog, Terminal notes, SuggestedCommands commands) {
        this.logLines = logLines;
        this.endOfLog = endOfLog;
        this.notes = notes;
        this.commands = commands;
    }

    public static RunPrinter transcript(Terminal terminal, SuggestedCommands commands) {
        EventPrinter events = new EventPrinter(terminal);
        return new RunPrinter(events::print, events::flush, terminal, commands);
    }

    /** Prints the log lines as they are, and everything else to standard error. */
    public static RunPrinter raw(Terminal terminal, SuggestedCommands commands) {
        return new RunPrinter(terminal::println, () -> {}, terminal.stderr(), commands);
    }

    /** The suggested commands then name the run as the user did. That matters for a uid, because a later run may have the same name. */
    public void referToRunAs(String nameOrUid) {
        reference = nameOrUid;
    }

    @Override
    public void accept(RunUpdate update) {
        if (!(update instanceof RunUpdate.LogLine || update instanceof RunUpdate.StatusOutputLine)) {
            endOfLog.run();
        }
        switch (update) {
            case RunUpdate.Waiting(Agent agent) ->
                waitMessage(agent).filter(printedWaits::add).ifPresent(this::printNote);
            case RunUpdate.LogLine line -> logLines.accept(line.text());
            case RunUpdate.StatusOutputLine line -> logLines.accept(line.text());
            case RunUpdate.LogUnavailable log ->
                printNote("could not read the log of the container " + log.container() + ": "
                        + ErrorMessages.describe(log.cause()));
            case RunUpdate.MissingFromRecord(String what) -> printNote("the archive lacks " + what);
            case RunUpdate.Ended(Agent agent) -> {
                printCost(agent.getStatus().usage());
                Optional.ofNullable(agent.getStatus().network()).ifPresent(new HostsPrinter(notes)::print);
                printOutcome(agent);
                new NextSteps(
                                agent,
                                requireNonNullElse(
                                        reference, agent.getMetadata().getName()),
                                commands)
                        .lines()
                        .forEach(notes::println);
            }
        }
    }

    private Optional<String> waitMessage(Agent agent) {
        if (agent.reason().isEmpty() && Instant.now().isAfter(start.plus(EXPECTED_FIRST_STATUS))) {
            return Optional.of(
                    "no operator has processed this Agent yet. Find out why with: " + commands.plugin("doctor"));
        }
        return agent.reason()
                .filter(reason -> !SHOWN_BY_LOGS.contains(reason))
                .map(reason -> (reason == Reason.QUEUED ? "queued: " : "") + statusMessage(agent))
                .filter(message -> !message.isEmpty());
    }

    private void printCost(AgentStatus.@Nullable Usage usage) {
        if (usage != null && usage.costUsd() != null) {
            printNote("the model calls cost " + Text.dollars(usage.costUsd())
                    + (usage.unpricedModels().isEmpty()
                            ? ""
                            : " at the provider's highest prices, since the chart's run.prices has none for "
                                    + String.join(", ", usage.unpricedModels())));
        }
    }

    private void printOutcome(Agent agent) {
        String outcome = agent.reason().map(reason -> reason + ": ").orElse("") + statusMessage(agent);
        if (agent.getStatus().phase() == AgentStatus.Phase.FAILED) {
            notes.println(Terminal.Colour.RED, "✗ " + outcome);
        } else {
            notes.println(Terminal.Colour.GREEN, "✓ " + outcome);
            // The reason of an opened pull request says what it lacks, such as a label or a reviewer.
            Optional.ofNullable(agent.getStatus().delivery())
                    .filter(_ -> agent.getStatus().prUrl() != null)
                    .map(DeliveryStatus::reason)
                    .ifPresent(lacking -> notes.println(Terminal.Colour.YELLOW, "! " + lacking));
        }
    }

    private void printNote(String text) {
        notes.println(Terminal.Colour.FAINT, "· " + Text.singleLine(text));
    }

    /** All of an Agent's conditions have the same message. */
    static String statusMessage(Agent agent) {
        return agent.getStatus().conditions().stream()
                .findFirst()
                .map(Condition::getMessage)
                .orElse("");
    }
}
