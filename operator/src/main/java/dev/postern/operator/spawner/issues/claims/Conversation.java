package dev.postern.operator.spawner.issues.claims;

import dev.postern.crds.agent.IssueContext;
import dev.postern.crds.agent.Turn;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.PullRequestFeedback;
import dev.postern.planner.request.EarlierTurns;
import dev.postern.protocol.event.AgentReply;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The texts of one issue that writers have approved, and what its runs have said. A run gets its prompt from here alone, so no
 * later edit reaches it, and it needs no earlier Agent.
 *
 * @param digest of the text as the forge had it, by which an unchanged text is recognized
 * @param requests those that the claim has as pending or taken
 * @param lastRecorded the last Agent whose turns and cost were added
 * @param commandTimes when the latest commands were written, oldest first
 */
@RecordBuilder
public record Conversation(
        String digest,
        String title,
        String body,
        String url,
        List<IssueContext.Attachment> attachments,
        List<Turn> turns,
        List<Request> requests,
        String lastRecorded,
        double costUsd,
        List<Long> commandTimes)
        implements ConversationBuilder.With {
    public static final Conversation EMPTY =
            new Conversation("", "", "", "", List.of(), List.of(), List.of(), "", 0, List.of());

    /** With the longest issue and all turns, this still fits into a ConfigMap. */
    private static final int MAX_REQUEST_CHARS = 40_000;

    public List<Request> requests(List<String> ids) {
        return requests.stream().filter(request -> ids.contains(request.id())).toList();
    }

    public boolean hasRoomFor(Request request) {
        return requests.size() < AgentReply.MAX_ANSWERS
                && Stream.concat(requests.stream(), Stream.of(request))
                                .mapToInt(Conversation::sizeOf)
                                .sum()
                        <= MAX_REQUEST_CHARS;
    }

    public Conversation plus(Request request) {
        return withRequests(Stream.concat(
                        requests.stream().filter(other -> !other.id().equals(request.id())), Stream.of(request))
                .toList());
    }

    /** Adds what the claim's run was asked and how it ended. It is safe to repeat. */
    Conversation after(Claim claim, UnaryOperator<List<Turn>> withEnding, double costOfRun) {
        if (lastRecorded.equals(claim.agent())) {
            return this;
        }
        return with().lastRecorded(claim.agent())
                .turns(EarlierTurns.append(turns, withEnding.apply(RunPrompt.turnsOf(requests(claim.taken())))))
                .costUsd(costUsd + costOfRun)
                .build();
    }

    private static int sizeOf(Request request) {
        PullRequestFeedback.ReviewThread thread = request.thread();
        return request.text().length()
                + (thread == null
                        ? 0
                        : thread.id().length()
                                + thread.path().length()
                                + thread.diff().length());
    }
}
