package dev.postern.cli.doctor;

import static java.util.Objects.requireNonNull;

import dev.postern.cli.repository.RepositoryAccess;
import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.crds.Api;
import dev.postern.crds.RepoSelection;
import dev.postern.crds.agent.AgentSpec;
import dev.postern.crds.spawner.AgentSpawner;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.forge.Forge;
import dev.postern.forge.PullRequestFeedback;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.Retries;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.protocol.remote.CredentialSource;
import java.util.Optional;

/** Checks that the credential of a spawner for issues can do what its features need. */
record SpawnerChecks(AgentSpawner spawner, RecipeLookup recipes, RepositoryAccess access, CheckResults results) {
    void run() {
        SpawnerSpec.Issues issues = spawner.getSpec().issues();
        String name = "the spawner " + spawner.getMetadata().getName();
        RepoSelection repos = spawner.getSpec().repos();
        Optional<ForgeTarget> selected = repos == null
                ? Optional.empty()
                : new SelectionChecks(recipes, access, results).run(name, sample(), repos);
        if (issues == null || (repos != null && selected.isEmpty())) {
            return;
        }
        results.checkAndGet(name + " has a repository for its issues", () -> target(selected))
                .ifPresent(target -> checkFeatures(name, target, issues));
    }

    private void checkFeatures(String name, Target target, SpawnerSpec.Issues issues) {
        ForgeTarget repository = target.repository();
        results.check(
                name + " can read and label the issues of " + repository.repo(), () -> checkIssues(repository, issues));
        spawner.getSpec()
                .webhookKey()
                .ifPresent(key -> results.check(name + " can receive its webhook", () -> checkWebhook(key)));
        if (issues.followUp().checks()) {
            results.check(name + " can read the results of checks", () -> checkMayReadCheckResults(target));
        }
        if (issues.followUp().reviews() && !(repository.credential() instanceof CredentialSource.App)) {
            results.checkSilently(
                    "every writer's review can start a follow-up of " + name, () -> warnOfOwnReviews(repository));
        }
    }

    private record Target(ForgeTarget repository, String base) {}

    private AgentSpec sample() {
        return AgentSpec.of(spawner.getSpec().stationRef(), spawner.getSpec().parameters());
    }

    /** @param selected stands for all of a selection's repositories */
    private Target target(Optional<ForgeTarget> selected) throws RunFailure, Rejection {
        RunRequest run = recipes.resolve(sample());
        return new Target(
                selected.orElse(recipes.planner().issueTarget(run)),
                requireNonNull(run.recipe().delivery()).pullRequest().base());
    }

    static void checkMayWriteIssues(RepositoryAccess access, ForgeTarget target) throws RunFailure {
        if (target.credential() instanceof CredentialSource.App app) {
            access.checkGranted(app, target.repo(), TokenPermissions.WRITE_ISSUES);
        } else {
            access.ask(target, TokenPermissions.WRITE_ISSUES, forge -> {
                forge.checkMayWriteIssues();
                return true;
            });
        }
    }

    private void checkIssues(ForgeTarget target, SpawnerSpec.Issues issues) throws RunFailure {
        checkMayWriteIssues(access, target);
        access.withTracker(target, TokenPermissions.WRITE_ISSUES, tracker -> tracker.listLabelled(issues.label()));
    }

    private void checkMayReadCheckResults(Target target) throws RunFailure {
        if (target.repository().credential() instanceof CredentialSource.App app) {
            access.checkGranted(app, target.repository().repo(), TokenPermissions.READ_CHECKS);
            return;
        }
        String base = DeliveryChecks.resolveBase(access, target.repository(), target.base());
        access.withTracker(target.repository(), TokenPermissions.READ_CHECKS, tracker -> {
            for (Retries.Step<PullRequestFeedback.Checks> source :
                    tracker.pullRequests().checks(base)) {
                source.run();
            }
        });
    }

    private void warnOfOwnReviews(ForgeTarget target) throws RunFailure {
        Optional<String> user = access.ask(target, TokenPermissions.READ_PULL_REQUESTS, Forge::userName);
        throw CheckResults.Inconclusive.warning(
                "its pull requests are opened by " + user.orElse("the token's owner")
                        + ", and nobody can request changes on their own. If that is a reviewer's account, use a GitHub App or a machine account");
    }

    private void checkWebhook(String key) throws RunFailure {
        if (!recipes.settings().webhooks()) {
            throw new RunFailure("the operator receives no webhooks: set the chart's webhook.enabled to true");
        }
        if (!access.hasKey(key)) {
            throw new RunFailure(Api.SECRET + " has no key " + key + ", or it is empty: add the webhook's secret");
        }
    }
}
