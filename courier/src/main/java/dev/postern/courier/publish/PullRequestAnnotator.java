package dev.postern.courier.publish;

import dev.postern.common.RunFailure;
import dev.postern.forge.Forge;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.http.Retries;
import dev.postern.protocol.plan.CourierPlan;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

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

    /** For a pull request that was already open. A new one lists the omissions in its body. */
    List<String> noteOmissions(Forge.PullRequest pullRequest, ApprovedChange approved) {
        if (approved.omissions().isBlank()) {
            return List.of();
        }
        String note = "The run `" + plan.run() + "` added " + approved.change().commit() + ".\n\n"
                + approved.omissions().strip();
        return attempt(api -> api.addNote(pullRequest.number(), plan.uid(), note));
    }

    List<String> addLabelsAndReviewers(Forge.PullRequest pullRequest) {
        CourierPlan.PullRequest wanted = plan.pullRequest();
        List<String> problems = new ArrayList<>();
        if (!wanted.labels().isEmpty()) {
            problems.addAll(attempt(api -> api.label(pullRequest.number(), wanted.labels())));
        }
        if (!wanted.reviewers().isEmpty()) {
            problems.addAll(attempt(api -> api.requestReview(pullRequest.number(), wanted.reviewers())));
        }
        return problems;
    }

    private List<String> attempt(Write write) {
        try {
            session.run(retries.limitedTo(RETRY_LIMIT), credential -> write.run(forge.apply(credential)));
            return List.of();
        } catch (RunFailure e) {
            return List.of(e.explanation());
        }
    }
}
