package dev.postern.cli.output;

import dev.postern.crds.Reason;
import dev.postern.crds.agent.Agent;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.agent.AgentStatus;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Suggests the commands to run after a run has ended.
 *
 * @param reference the name or the uid by which the commands refer to the Agent
 */
record NextSteps(Agent agent, String reference, SuggestedCommands commands) {
    /** Init reports this if the earlier run's repository is gone, and another one has its name. */
    private static final Pattern REPLACED_REPOSITORY =
            Pattern.compile("is not the repository of the earlier run.* --target-repo (\\S+)");

    List<String> lines() {
        AgentStatus status = agent.getStatus();
        if (status.holdsKeptWork()) {
            return forKeptWork(status);
        }
        if (status.phase() != AgentStatus.Phase.FAILED
                || agent.hasReason(Reason.CANCELLED)
                || agent.hasReason(Reason.REPLACED)) {
            return List.of();
        }
        boolean isRedelivery = agent.getSpec().redeliver() != null;
        Optional<String> replacement = replacedRepository();
        if (replacement.isPresent()) {
            return List.of("To use that repository anyway: "
                    + (isRedelivery
                            ? redeliver(replacement.get())
                            : commands.plugin("retry", reference, "--target-repo", replacement.get(), "--follow")));
        }
        return List.of("After you have removed the cause, try again with: "
                + (isRedelivery ? redeliver() : commands.plugin("retry", reference, "--follow")));
    }

    private List<String> forKeptWork(AgentStatus status) {
        String diff = commands.plugin("diff", reference);
        if (status.hasHeldWork()) {
            return List.of("  To read it:    " + diff, "  To publish it: " + redeliver());
        }
        return List.of(
                "The work that was not delivered has been kept.",
                "  To inspect it: " + diff,
                (status.hasFailedCheck() ? "  To check it again, and deliver it if it passes: " : "  To deliver it: ")
                        + redeliver());
    }

    private Optional<String> replacedRepository() {
        return REPLACED_REPOSITORY
                .matcher(RunPrinter.statusMessage(agent))
                .results()
                .filter(_ -> agent.hasReason(Reason.INIT_FAILED))
                .map(match -> match.group(1))
                .findFirst();
    }

    private String redeliver() {
        return redeliver(agent.getSpec().targetRepo());
    }

    /** A redelivery takes its destination from the run that did the work, so one that is repeated needs its own flags again. */
    private String redeliver(@Nullable String targetRepo) {
        AgentSpec spec = agent.getSpec();
        List<String> words = new ArrayList<>(List.of("redeliver", reference));
        if (spec.redeliver() != null) {
            addFlag(words, "--repo", spec.repo());
            addFlag(words, "--branch", spec.branch());
            addFlag(words, "--target-repo", targetRepo);
        }
        words.add("--follow");
        return commands.plugin(words);
    }

    private static void addFlag(List<String> words, String flag, @Nullable String value) {
        if (value != null && !value.isBlank()) {
            words.addAll(List.of(flag, value));
        }
    }
}
