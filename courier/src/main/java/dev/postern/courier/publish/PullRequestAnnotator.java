package dev.postern.courier.publish;

import dev.postern.common.RunFailure;
import dev.postern.forge.Forge;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.TransientFailure;
import dev.postern.protocol.plan.CourierPlan;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Adds labels, reviewers and notes to a pull request. None of these may fail a delivery, so each method returns the
 * problems that it met instead of throwing.
 */
record PullRequestAnnotator(
        CourierPlan plan, Function<Credential, Forge> forge, CredentialSession session, Retries retries) {
    private static final Duration RETRY_LIMIT = Duration.ofSeconds(30);

    private interface Write {
        void run(Forge forge) throws RunFailure;
    }

    /** Records the push that is about to happen, so that the operator can find it if the courier's result is lost. */
    List<String> announcePush(Forge.PullRequest pullRequest, ApprovedChange approved) {
        return attempt(api -> api.announcePush(
                pullRequest.number(), plan.uid(), approved.change().commit()));
    }

    List<String> addNote(Forge.PullRequest pullRequest, ApprovedChange approved) {
        return approved.note().isEmpty()
                ? List.of()
                : attempt(api -> api.addNote(pullRequest.number(), plan.uid(), approved.note()));
    }

    List<String> addLabelsAndReviewers(Forge.PullRequest pullRequest) {
        CourierPlan.PullRequest wanted = plan.pullRequest();
        return Stream.concat(
                        attemptTogetherOrEach(wanted.labels(), names -> api -> api.label(pullRequest.number(), names)),
                        attemptTogetherOrEach(
                                wanted.reviewers(), names -> api -> api.requestReview(pullRequest.number(), names)))
                .toList();
    }

    /** A forge refuses a whole request for one name, which must not cost the others. */
    private Stream<String> attemptTogetherOrEach(List<String> names, Function<List<String>, Write> write) {
        if (names.isEmpty()) {
            return Stream.empty();
        }
        try {
            run(write.apply(names));
            return Stream.empty();
        } catch (RunFailure e) {
            return names.size() == 1 || e instanceof TransientFailure
                    ? Stream.of(e.explanation())
                    : names.stream().flatMap(name -> attempt(write.apply(List.of(name))).stream());
        }
    }

    private void run(Write write) throws RunFailure {
        session.run(retries.limitedTo(RETRY_LIMIT), credential -> write.run(forge.apply(credential)));
    }

    private List<String> attempt(Write write) {
        try {
            run(write);
            return List.of();
        } catch (RunFailure e) {
            return List.of(e.explanation());
        }
    }
}
