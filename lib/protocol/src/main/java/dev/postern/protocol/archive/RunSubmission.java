package dev.postern.protocol.archive;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operator's report of a run. It is safe to repeat, and a report of a run in progress never replaces one of its end.
 *
 * @param agent the Agent with its status
 * @param launch null to leave the stored one as it is
 * @param repos see {@link RunTicket#repos}
 * @param allWorkDelivered whether the checkpoints that the courier has uploaded are no longer needed
 */
public record RunSubmission(
        RunSummary summary,
        JsonNode agent,
        @Nullable RunLaunch launch,
        List<RunTicket.Token> tokens,
        List<String> repos,
        boolean allWorkDelivered) {
    /** What the archive has of the run after this submission. */
    public record Receipt(
            String uid,
            boolean closed,
            boolean hasLaunch,
            List<RunRecord.Part> parts,
            @Nullable String workCommit) {}
}
