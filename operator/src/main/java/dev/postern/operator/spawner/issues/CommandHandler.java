package dev.postern.operator.spawner.issues;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.crds.spawner.Claim;
import dev.postern.forge.IssueComments;
import dev.postern.forge.IssueComments.Comment;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.PullRequestFeedback.OpenPullRequest;
import dev.postern.forge.Remark;
import dev.postern.forge.markdown.BoundedMarkdown;
import dev.postern.operator.spawner.issues.claims.Claims;
import dev.postern.operator.spawner.issues.claims.Conversation;
import dev.postern.operator.spawner.issues.claims.DeferredFailure;
import dev.postern.operator.spawner.issues.claims.Request;
import dev.postern.operator.spawner.issues.claims.StatusLimits;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Accepts or refuses commands. One write of the status marks a command as handled and adds it to its claim, and every step before
 * that write is safe to repeat.
 *
 * @param batch all the new commands of this poll
 */
record CommandHandler(Claims claims, IgnoredRequests ignored, List<Comment> batch) {
    private static final int MAX_CHARS = 10_000;

    /** Its explanation continues a sentence after "because". */
    private static final class Refusal extends RunFailure {
        Refusal(String reason) {
            super(reason);
        }
    }

    void handle(Comment command) throws RunFailure {
        IssueTracker.Access access = accessOf(command.remark());
        if (!access.canWrite()) {
            ignored.command(claims.store(), command, access.reason());
            if (claims.limits().hasRoomForIgnoredCommand()) {
                finish(command, Optional.empty());
            }
            return;
        }
        IssueTracker.IssueState state =
                claims.tracker().state(command.issue()).orElse(new IssueTracker.IssueState(false, false, List.of()));
        Optional<OpenPullRequest> pullRequest =
                state.pullRequest() ? claims.tracker().pullRequests().findOpen(command.issue()) : Optional.empty();
        CommandRouting routing = new CommandRouting(claims.store(), command.issue(), pullRequest);
        Optional<Claim> claim = routing.ownClaim();
        boolean isStop = ApprovedTexts.isStop(command.remark().body());
        if (isStop && !command.remark().edited().run()) {
            withdrawLabel(
                    claim.map(Claim::number).orElse(command.issue()),
                    command.remark().at());
        }
        Optional<String> otherHolder = routing.nameOfOtherHolder();
        if (routing.isForAnotherSpawner()) {
            finish(command, Optional.empty());
            return;
        }

        // A locked issue takes no reaction, but its commands still count.
        DeferredFailure refusedWrite = new DeferredFailure();
        Optional<Claim> changed = Optional.empty();
        try {
            if (command.remark().edited().run()) {
                throw new Refusal("the comment was edited. Write it again as a new comment");
            }
            if (otherHolder.isPresent()) {
                throw new Refusal("the AgentSpawner `"
                        + otherHolder.get()
                        + "` is working on this, and it does not have `issues.commands`");
            }
            changed = isStop
                    ? claim.map(found -> stopped(found, command.remark()))
                    : Optional.of(accept(command, state, pullRequest, claim));
            refusedWrite.attempt(
                    () -> claims.tracker().comments().react(command.id(), IssueComments.Reaction.ACCEPTED));
        } catch (Refusal refusal) {
            ignored.command(claims.store(), command, refusal.explanation());
            refusedWrite.attempt(() -> claims.tracker().comments().react(command.id(), IssueComments.Reaction.REFUSED));
            refusedWrite.attempt(() -> claims.comments().commandRefused(command.issue(), refusal.explanation()));
        }
        finish(command, changed);
        refusedWrite.rethrow();
    }

    static Claim stopped(Claim claim, Remark command) {
        return claim.stopped("someone commented `/postern stop`")
                .withLabelledAt(Collections.max(List.of(command.at(), Instant.parse(claim.labelledAt())))
                        .toString());
    }

    /** A label that the spawner has not read yet would start a run in spite of the stop. */
    private void withdrawLabel(long issue, Instant stoppedAt) throws RunFailure {
        String label = claims.spec().label();
        if (claims.tracker()
                .findLabelled(issue, label)
                .filter(labelled -> !labelled.at().isAfter(stoppedAt))
                .isPresent()) {
            claims.tracker().removeLabel(issue, label);
        }
    }

    private IssueTracker.Access accessOf(Remark remark) throws RunFailure {
        return remark.bot()
                ? new IssueTracker.Access(false, "that user is a bot")
                : claims.tracker().access(remark.author());
    }

    private void finish(Comment command, Optional<Claim> changed) {
        claims.store()
                .updateStatus(status -> CommandReader.withHandled(
                        changed.map(claim -> Claims.withClaim(status, claim)).orElse(status), command));
    }

    private Claim accept(
            Comment command,
            IssueTracker.IssueState state,
            Optional<OpenPullRequest> pullRequest,
            Optional<Claim> existing)
            throws RunFailure {
        if (!state.open()) {
            throw new Refusal("this " + (state.pullRequest() ? "pull request" : "issue")
                    + " is closed. Reopen it, and write the command again");
        }
        if (pullRequest.filter(OpenPullRequest::fromFork).isPresent()) {
            throw new Refusal(
                    "it works only on pull requests from a branch of this repository, and not on those from a fork");
        }
        if (existing.isEmpty() && !claims.limits().hasRoomForClaim()) {
            throw new Refusal(StatusLimits.FULL_REASON);
        }
        ApprovedTexts texts = new ApprovedTexts(
                claims.tracker(), existing.map(claims::conversationOf).orElse(Conversation.EMPTY));
        try {
            // A writer on the issue's pull request has not seen the issue, so its text stays as it was approved.
            if (existing.map(Claim::number).orElse(command.issue()) == command.issue()
                    && !texts.addTask(
                            command.issue(), claims.tracker().textReadAt(command.issue(), lastReadAt(command)))) {
                throw new Refusal(
                        "the description was edited or updated after the command. Read it, and write the command again");
            }
            addInstruction(command, texts, existing.filter(Claim::outOfRounds).isPresent());
        } catch (BoundedMarkdown.TooLarge e) {
            throw new Refusal("the text is " + e.getMessage());
        }
        if (!texts.countCommand(command.remark().at())) {
            throw new Refusal(LoopGuard.reason("commands"));
        }
        Conversation conversation = texts.conversation();
        Claim claim = existing.orElseGet(() -> claims.newClaim(
                        command.issue(),
                        CommandReader.idOf(command),
                        command.remark().at(),
                        conversation.title())
                .withPullRequest(pullRequest.isPresent() ? command.issue() : 0)
                .withBranch(pullRequest.map(OpenPullRequest::headBranch).orElse(null)));
        claims.save(claim.number(), conversation);
        return claim.withOutOfRounds(false).plusRequest(CommandReader.idOf(command));
    }

    /** Gitea counts any comment as an update, so a writer's later command also vouches for the text that the earlier ones go with. */
    private Instant lastReadAt(Comment command) throws RunFailure {
        for (Comment later : batch.reversed()) {
            if (later.id() > command.id()
                    && later.issue() == command.issue()
                    && !ApprovedTexts.isStop(later.remark().body())
                    && accessOf(later.remark()).canWrite()
                    && !later.remark().edited().run()) {
                return later.remark().at();
            }
        }
        return command.remark().at();
    }

    private static void addInstruction(Comment command, ApprovedTexts texts, boolean outOfRounds) throws Refusal {
        if (command.remark().body().length() > MAX_CHARS) {
            throw new Refusal("the comment is " + Text.pastLimit(MAX_CHARS, "characters")
                    + ". Shorten it, or attach the rest as a file");
        }
        if (!texts.add(
                new Request(
                        CommandReader.idOf(command),
                        Request.Kind.COMMAND,
                        command.remark().author(),
                        command.issue(),
                        texts.instructionOf(command),
                        null),
                outOfRounds)) {
            throw new Refusal("too many instructions are waiting. Write it again when the present run has ended");
        }
    }
}
