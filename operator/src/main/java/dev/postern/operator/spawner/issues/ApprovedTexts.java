package dev.postern.operator.spawner.issues;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.agent.IssueContext;
import dev.postern.forge.IssueComments;
import dev.postern.forge.IssueTracker;
import dev.postern.operator.spawner.issues.claims.Conversation;
import dev.postern.operator.spawner.issues.claims.Request;
import dev.postern.protocol.plan.InputPlan;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Takes the texts that writers have approved into a conversation, with their attachments and without anything hidden. */
final class ApprovedTexts {
    private static final Pattern COMMAND = Pattern.compile("(?i)\\A[\\s\\uFEFF]*+/postern[:,]?(?:[\\s\\u00A0]++|\\z)");

    private final IssueTracker tracker;
    private Conversation conversation;

    ApprovedTexts(IssueTracker tracker, Conversation conversation) {
        this.tracker = tracker;
        this.conversation = conversation;
    }

    static boolean isCommand(String comment) {
        return COMMAND.matcher(comment).lookingAt();
    }

    /** A longer text, such as "stop using the old API", is an instruction. */
    static boolean isStop(String comment) {
        return isCommand(comment) && withoutCommand(comment).strip().matches("(?i)stop[.!]?");
    }

    static String withoutCommand(String comment) {
        return COMMAND.matcher(comment).replaceFirst("");
    }

    Conversation conversation() {
        return conversation;
    }

    /**
     * A text that a writer has approved before counts even if the forge cannot rule out an edit.
     *
     * @return false if the text may not be the one that the writer saw
     * @throws BoundedMarkdown.TooLarge if it exceeds a limit
     */
    boolean addTask(long issue, IssueTracker.CheckedText checked) {
        IssueTracker.IssueText text = checked.text();
        String digest = Text.sha256(Json.write(List.of(text.title(), text.body(), text.attachments()))
                .getBytes(UTF_8));
        if (digest.equals(conversation.digest()) || checked.edited()) {
            return digest.equals(conversation.digest());
        }
        String body = withListed(
                HiddenTextStripper.markdown(text.body(), address -> nameAt(address, issue, 0)),
                text.attachments(),
                issue,
                0);
        conversation = conversation
                .with()
                .digest(digest)
                .title(Text.visible(text.title()))
                .body(body)
                .url(text.url())
                .build();
        return true;
    }

    /** @throws BoundedMarkdown.TooLarge if the comment exceeds a limit */
    String instructionOf(IssueComments.Comment comment) {
        String text = HiddenTextStripper.comment(
                withoutCommand(comment.remark().body()), address -> nameAt(address, comment.issue(), comment.id()));
        return withListed(text, comment.attachments(), comment.issue(), comment.id());
    }

    /**
     * Returns false, and adds nothing, if too much is waiting already.
     *
     * @param awaited whether no run can start without this request, so that waiting would never make room for it
     */
    boolean add(Request request, boolean awaited) {
        boolean fits = awaited || conversation.hasRoomFor(request);
        conversation = fits ? conversation.plus(request) : conversation;
        return fits;
    }

    /** Returns false if there have been too many in a row. The times are a set, so a command that is accepted again after a crash counts once. */
    boolean countCommand(Instant at) {
        List<Instant> streak = LoopGuard.lastStreak(
                Stream.concat(conversation.commandTimes().stream().map(Instant::ofEpochSecond), Stream.of(at))
                        .distinct()
                        .sorted()
                        .toList());
        if (streak.size() > LoopGuard.MAX_IN_A_ROW) {
            return false;
        }
        conversation = conversation.withCommandTimes(
                streak.stream().map(Instant::getEpochSecond).toList());
        return true;
    }

    private String withListed(String text, List<String> ids, long issue, long comment) {
        return Stream.concat(
                        Stream.of(text),
                        ids.stream()
                                .map(id -> nameOf(id, issue, comment))
                                .distinct()
                                .filter(name -> !text.contains(name)))
                .collect(joining("\n\n"))
                .strip();
    }

    private Optional<String> nameAt(String address, long issue, long comment) {
        return tracker.attachmentAt(address).map(id -> nameOf(id, issue, comment));
    }

    private String nameOf(String id, long issue, long comment) {
        List<IssueContext.Attachment> all = new ArrayList<>(conversation.attachments());
        int index = all.stream().map(IssueContext.Attachment::id).toList().indexOf(id);
        if (index >= 0) {
            return "[attachment " + (index + 1) + "]";
        }
        if (all.size() == InputPlan.MAX_ATTACHMENTS) {
            return "[an attachment that was not fetched, because there are too many]";
        }
        all.add(new IssueContext.Attachment(id, issue, comment));
        conversation = conversation.withAttachments(all);
        return "[attachment " + all.size() + "]";
    }
}
