package dev.postern.courier.publish;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.courier.description.PullRequestText;
import dev.postern.courier.description.RunResults;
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
 * Adds labels, reviewers and a commit status to a pull request, and keeps its description current. None of these may fail a delivery, so each method returns the
 * problems that it met instead of throwing.
 */
record PullRequestAnnotator(
        CourierPlan plan, Function<Credential, Forge> forge, CredentialSession session, Retries retries) {
    private static final Duration RETRY_LIMIT = Duration.ofSeconds(30);

    private interface Write {
        void run(Forge forge) throws RunFailure;
    }

    /** Records the push that is about to happen, so that the operator can find it if the courier's result is lost. */
    List<String> announcePush(Forge.PullRequest pullRequest, String commit) {
        return plan.pullRequest().foreign()
                ? List.of()
                : attempt(api -> api.announcePush(pullRequest.number(), plan.uid(), commit));
    }

    /** A pull request that a failed check made a draft is ready again once the checks pass, unless the recipe wants drafts. */
    List<String> update(Forge.PullRequest pullRequest, PullRequestText text, RunResults results, String commit) {
        if (plan.pullRequest().foreign()) {
            return List.of();
        }
        long number = pullRequest.number();
        boolean isMended = results.failed().isEmpty()
                && !results.checks().isEmpty()
                && !plan.pullRequest().draft()
                && PullRequestText.showsFailure(pullRequest.body());
        return Stream.concat(
                        isMended ? attempt(api -> api.setDraft(number, false)).stream() : Stream.empty(),
                        attempt(api -> api.editDescription(
                                        number,
                                        body -> text.update(body, results, commit),
                                        plan.uid(),
                                        text.reportAlone(results, commit)))
                                .stream())
                .toList();
    }

    /** @param onDenied runs if the credential may not write statuses, which is no problem for a repository that requires none */
    List<String> postStatus(Forge.PullRequest pullRequest, RunResults results, String commit, Runnable onDenied) {
        return results.checks().isEmpty()
                ? List.of()
                : attempt(api -> {
                    if (!api.postStatus(
                            commit,
                            new Forge.CommitStatus(
                                    results.failed().isEmpty(),
                                    results.headline(),
                                    requireNonNullElse(plan.page(), pullRequest.url())))) {
                        onDenied.run();
                    }
                });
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
