package dev.postern.operator.spawner.issues.claims;

import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.spawner.Claim;
import dev.postern.crds.spawner.SpawnerSpec;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** The texts of an issue's status comment. */
public final class StatusText {
    private static final Set<Reason> QUEUED = EnumSet.of(Reason.QUEUED, Reason.QUOTA_EXHAUSTED, Reason.JOB_SUSPENDED);

    public static final String ISSUE_CLOSED = "the issue was closed";

    private StatusText() {}

    public static String queued(boolean suspended) {
        return heading("Queued")
                + (suspended
                        ? "The run starts when the AgentSpawner is no longer suspended."
                        : "The run starts when others have ended.")
                + " To withdraw it, comment `/postern stop`.";
    }

    /** @param checking whether the verifier or the courier has the work */
    public static String running(Claim claim, Optional<Reason> reason, boolean checking) {
        if (claim.stopReason() != null) {
            return heading("Stopping") + "Postern is stopping the run, because " + claim.stopReason() + ".";
        }
        if (reason.equals(Optional.of(Reason.WAITING_FOR_BUDGET))) {
            return heading("Queued") + "The run starts when its budget has room. The Agent `" + claim.agent()
                    + "` says when that will be. To withdraw it, comment `/postern stop`.";
        }
        if (reason.filter(QUEUED::contains).isPresent()) {
            return queued(false);
        }
        return (checking
                        ? heading("Checking") + "Postern is checking the work of"
                        : heading("Working") + "The task is with")
                + " the Agent `" + claim.agent() + "`."
                + (claim.pending().isEmpty() ? "" : " What has been asked since then goes into the next run.")
                + " To cancel it, comment `/postern stop`.";
    }

    public static String withdrawn(Claim claim, String reason) {
        return heading("Stopped") + "Postern starts no further run, because " + reason + "."
                + (claim.pullRequest() == 0 || claim.onForeignPullRequest()
                        ? ""
                        : " The work so far is in #" + claim.pullRequest() + ".")
                + "\n\n" + goOn(reason) + ".";
    }

    public static String closed(Claim claim, double totalCostUsd) {
        return heading("Ended") + "Postern no longer watches "
                + (claim.pullRequest() == 0 ? "this issue" : "#" + claim.pullRequest()) + "."
                + (totalCostUsd == 0 ? "" : "\n\n<sub>All runs together cost " + dollars(totalCostUsd) + "</sub>");
    }

    private static String goOn(String reason) {
        return "To go on, " + (reason.equals(ISSUE_CLOSED) ? "reopen it, and then " : "")
                + "write a comment that starts with `/postern`";
    }

    /** @param totalCostUsd of all the issue's runs */
    static String ended(Claim claim, RunOutcome outcome, double totalCostUsd, SpawnerSpec.Issues spec) {
        String heading = switch (outcome.kind()) {
            case DELIVERED, UNCHANGED -> "Done";
            case QUESTION -> "Waiting for an answer";
            case STOPPED -> "Stopped";
            case FAILED -> "Blocked";
        };
        return heading(heading)
                + (outcome.kind() == RunOutcome.Kind.UNCHANGED && claim.pullRequest() != 0
                        ? "The last run changed no code in #" + claim.pullRequest() + "."
                        : outcome.describe())
                + "\n\n" + nextStep(claim, outcome, spec)
                + "\n\n<sub>Agent `" + claim.agent() + "`" + cost(outcome.costUsd(), totalCostUsd) + "</sub>";
    }

    static String nextStep(Claim claim, RunOutcome outcome, SpawnerSpec.Issues spec) {
        return switch (outcome.kind()) {
            case DELIVERED, UNCHANGED -> "To ask for more, write a comment that starts with `/postern`.";
            case QUESTION -> "To answer, write a comment that starts with `/postern`.";
            case STOPPED, FAILED ->
                goOn(outcome.detail())
                        + (claim.onForeignPullRequest() ? "." : ", or add the label `" + spec.label() + "`.");
        };
    }

    private static String cost(double ofRun, double total) {
        if (total == 0) {
            return "";
        }
        return " · cost " + dollars(ofRun) + (total > ofRun ? ", and " + dollars(total) + " for all runs" : "");
    }

    /** A forge takes the text between two dollar signs for a formula. */
    private static String dollars(double amount) {
        return "`" + Text.dollars(amount) + "`";
    }

    private static String heading(String state) {
        return "### Postern: " + state + "\n\n";
    }
}
