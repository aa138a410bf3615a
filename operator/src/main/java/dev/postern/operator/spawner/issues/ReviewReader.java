package dev.postern.operator.spawner.issues;

import static java.util.Objects.requireNonNull;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.StreamTail;
import dev.postern.common.text.Text;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.PullRequestFeedback;
import dev.postern.forge.PullRequestFeedback.Review;
import dev.postern.forge.PullRequestFeedback.ReviewComment;
import dev.postern.forge.PullRequestFeedback.ReviewThread;
import dev.postern.forge.PullRequestFeedback.Verdict;
import dev.postern.forge.Remark;
import dev.postern.forge.markdown.BoundedMarkdown;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.DeferredFailure;
import dev.postern.operator.spawner.issues.claims.Request;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds the new reviews and review comments of writers to one claim, for its next run. An instance serves one look at a pull request. */
final class ReviewReader {
    private static final int MAX_CHARS = 10_000;
    private static final int MAX_DIFF_CHARS = 1500;

    private final Claims claims;
    private final IgnoredRequests ignored;
    private final boolean wantsChangeRequests;

    private final Map<String, IssueTracker.Access> accessByUser = new HashMap<>();
    private Claim claim;
    private @Nullable ApprovedTexts texts;

    private record Written(Instant at, DeferredFailure.Step read) {}

    /** A person's pull request gets no follow-ups, but a command there counts wherever it is written. */
    ReviewReader(Claims claims, IgnoredRequests ignored, Claim claim) {
        this.claims = claims;
        this.ignored = ignored;
        this.claim = claim;
        this.wantsChangeRequests = claims.spec().followUp().reviews() && !claim.onForeignPullRequest();
    }

    void read() throws RunFailure {
        if (!wantsChangeRequests && !claims.spec().replies()) {
            return;
        }
        Claim before = claim;
        PullRequestFeedback pullRequests = claims.tracker().pullRequests();
        List<Review> reviews = pullRequests.reviews(claim.pullRequest());
        List<ReviewComment> comments = reviews.isEmpty() && !claims.spec().replies()
                ? List.of()
                : pullRequests.reviewComments(claim.pullRequest());
        // A stop withdraws only what was written before it.
        List<Written> written = new ArrayList<>();
        reviews.forEach(review -> written.add(new Written(review.remark().at(), () -> readReview(review, comments))));
        comments.forEach(comment -> written.add(new Written(comment.remark().at(), () -> readComment(comment))));
        written.sort(Comparator.comparing(Written::at));
        for (Written next : written) {
            next.read().run();
        }
        if (texts != null) {
            claims.save(claim.number(), texts.conversation());
        }
        if (!claim.equals(before)) {
            claims.save(claim);
        }
    }

    private void readReview(Review review, List<ReviewComment> all) throws RunFailure {
        String id = Claim.REVIEW_PREFIX + review.id();
        Remark remark = review.remark();
        boolean requestsChanges = review.verdict() == Verdict.CHANGES_REQUESTED;
        boolean wantsComments = wantsComment(remark);
        boolean wanted = wantsComments
                ? review.verdict() != Verdict.APPROVED && !remark.body().isBlank()
                : wantsChangeRequests && requestsChanges;
        if (!(wanted || isCommand(remark)) || !isNewFromWriter(id, remark)) {
            return;
        }
        if (remark.edited().run()) {
            ignore(id, remark, "someone else has edited it");
            return;
        }
        StringBuilder text = new StringBuilder(
                        isCommand(remark)
                                ? ""
                                : requestsChanges ? "A reviewer asks for changes: " : "A reviewer comments: ")
                .append(visible(remark));
        // Anyone may have replied to the reviewer's comments.
        for (ReviewComment comment : wantsComments ? List.<ReviewComment>of() : all) {
            if (comment.review() == review.id()
                    && comment.remark().author().equals(remark.author())
                    && !isCommand(comment.remark())
                    && !comment.remark().edited().run()) {
                text.append("\n\nOn %s, at `%s`: %s"
                        .formatted(
                                comment.thread().path(),
                                comment.thread().diff().lines().reduce("", (_, last) -> last),
                                visible(comment.remark())));
            }
        }
        accept(id, remark, Text.truncate(text.toString(), 2 * MAX_CHARS), null);
    }

    private void readComment(ReviewComment comment) throws RunFailure {
        String id = Claim.REVIEW_PREFIX + "comment-" + comment.id();
        Remark remark = comment.remark();
        if (!(wantsComment(remark) || isCommand(remark)) || !isNewFromWriter(id, remark)) {
            return;
        }
        ReviewThread thread = comment.thread();
        if (remark.edited().run()) {
            claims.comments()
                    .replyInThread(
                            claim.pullRequest(),
                            thread,
                            id,
                            "Postern has started no run for this comment, because it was edited, or its line has changed since. Write it again as a new comment.");
            claim = claim.plusHandled(List.of(id));
            return;
        }
        // A forge's diff ends at the line that the comment is on.
        String diff = StreamTail.of(new SecretMasker().apply(Text.visible(thread.diff())), MAX_DIFF_CHARS);
        accept(
                id,
                remark,
                visible(remark),
                new ReviewThread(thread.id(), thread.path(), thread.line(), thread.deletedLine(), diff));
    }

    private boolean wantsComment(Remark remark) {
        return CommentSettings.hadComments(claims.store(), remark.at()) && !claim.onForeignPullRequest();
    }

    private boolean isCommand(Remark remark) {
        return CommentSettings.hadCommands(claims.store(), remark.at()) && ApprovedTexts.isCommand(remark.body());
    }

    private boolean isNewFromWriter(String id, Remark remark) throws RunFailure {
        if (claim.handled().contains(id) || remark.bot()) {
            return false;
        }
        if (remark.at().isBefore(Instant.parse(claim.labelledAt()))) {
            ignore(id, remark, "it is older than the issue's label, or than a command to stop");
            return false;
        }
        IssueTracker.Access access = accessByUser.containsKey(remark.author())
                ? requireNonNull(accessByUser.get(remark.author()))
                : claims.tracker().access(remark.author());
        accessByUser.put(remark.author(), access);
        if (!access.canWrite()) {
            ignore(id, remark, access.reason());
        }
        return access.canWrite();
    }

    private void ignore(String id, Remark remark, String reason) {
        ignored.review(claims.store(), claim, id, remark.author(), reason);
    }

    private static String visible(Remark remark) {
        try {
            return HiddenTextStripper.comment(
                    Text.truncate(ApprovedTexts.withoutCommand(remark.body()), MAX_CHARS), _ -> Optional.empty());
        } catch (BoundedMarkdown.TooLarge e) {
            return "(The text is left out, because it is " + e.getMessage() + ".)";
        }
    }

    /** What does not fit stays on the forge, and is read again after the next run. */
    private void accept(String id, Remark remark, String text, @Nullable ReviewThread thread) {
        if (isCommand(remark) && ApprovedTexts.isStop(remark.body())) {
            claim = CommandHandler.stopped(claim, remark).plusHandled(List.of(id));
            return;
        }
        if (texts == null) {
            texts = new ApprovedTexts(claims.tracker(), claims.conversationOf(claim));
        }
        // A command past the limit still counts as a review, but no longer renews the rounds.
        boolean renews = isCommand(remark) && texts.countCommand(remark.at());
        if (texts.add(
                new Request(
                        id,
                        renews ? Request.Kind.COMMAND : Request.Kind.REVIEW,
                        remark.author(),
                        claim.pullRequest(),
                        text,
                        thread),
                renews && claim.outOfRounds())) {
            claim = claim.plusHandled(List.of(id)).plusRequest(id).withOutOfRounds(claim.outOfRounds() && !renews);
        }
    }
}
