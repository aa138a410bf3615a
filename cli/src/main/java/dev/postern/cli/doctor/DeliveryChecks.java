package dev.postern.cli.doctor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.cli.repository.RepositoryAccess;
import dev.postern.common.RunFailure;
import dev.postern.forge.Forge;
import dev.postern.forge.GitHttpEndpoint;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.forge.registry.Forges;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.remote.CredentialSource;
import java.util.Optional;

/** Checks that a recipe's credential can do all that its delivery needs, and that no rule of the forge is in the way. */
record DeliveryChecks(String name, CourierPlan plan, RepositoryAccess access, CheckResults results) {
    void run() {
        Branches planned = plan.branches();
        if (planned.base().equals(Branches.DEFAULT_BRANCH)) {
            results.checkAndGet(
                            name + " can look up the default branch of " + target().repo(),
                            () -> resolveBase(access, target(), planned.base()))
                    .map(base -> plan.onBranches(planned.withBase(base)))
                    .ifPresent(resolved -> new DeliveryChecks(name, resolved, access, results).checkAll());
        } else {
            checkAll();
        }
    }

    static String resolveBase(RepositoryAccess access, ForgeTarget target, String base) throws RunFailure {
        return access.ask(target, TokenPermissions.READ, forge -> forge.resolveBase(base));
    }

    private void checkAll() {
        String base = plan.branches().base();
        boolean canPush = results.check(name + " can push, and its base branch " + base + " exists", this::checkPush);
        results.check(name + " can open pull requests on " + target().repo(), this::checkPullRequests);
        if (canPush) {
            results.check("no branch rule refuses a push to " + plan.branches().head(), this::checkBranchRules);
            results.checkSilently(
                    "the pull requests of " + name + " can be merged into " + base, this::checkSignaturesOnBase);
        }
        if (!plan.pullRequest().labels().isEmpty()) {
            results.check(
                    name + " can add its labels, and create those that are missing",
                    () -> warnUnless(
                            () -> SpawnerChecks.checkMayWriteIssues(access, target()),
                            "without this, a pull request may lack its labels"));
        }
        if (plan.pullRequest().hasTeamReviewers()) {
            results.check(
                    name + " can request a review from a team",
                    () -> warnUnless(
                            () -> checkAppHas(target(), TokenPermissions.READ_TEAMS),
                            "without this, a team is not asked for a review"));
        }
        if (plan.verifier() != null && target().credential() instanceof CredentialSource.App) {
            results.check(
                    name + " can post the result of its checks as a commit status",
                    () -> warnUnless(
                            () -> checkAppHas(target(), TokenPermissions.WRITE_STATUSES),
                            "without this, branch protection cannot require the checks"));
        }
        if (mayChangeWorkflows()) {
            results.check(
                    name + " can push a change to a workflow",
                    () -> checkAppHas(source(), TokenPermissions.PUSH_WORKFLOWS));
        }
    }

    private ForgeTarget target() {
        return new ForgeTarget(
                plan.pullRequest().target(), requireNonNull(plan.remote().credential()));
    }

    private ForgeTarget source() {
        return new ForgeTarget(
                target().forge().withRepo(requireNonNullElse(plan.remote().name(), target().repo())),
                target().credential());
    }

    private void checkPush() throws RunFailure {
        String base = plan.branches().base();
        access.withRepository(plan.remote(), TokenPermissions.PUSH, (url, credential) -> {
            if (!GitHttpEndpoint.branchesForPush(access.http(), url, requireNonNull(credential))
                    .contains(base)) {
                throw new RunFailure("the base branch " + base + " was not found in " + url
                        + ". Correct delivery.pullRequest.base in the recipe");
            }
            if (!Forges.forge(access.http(), source().forge(), credential).hasPushPermission()) {
                throw new RunFailure(
                        "the credential may not push to " + url + ". Give it write access to the repository");
            }
        });
    }

    /** An App's token exists only if the App has the permission, so only another kind of token needs a trial. */
    private void checkPullRequests() throws RunFailure {
        access.ask(target(), TokenPermissions.WRITE_PULL_REQUESTS, forge -> {
            if (forge.describe().filter(repo -> !repo.takesPullRequests()).isPresent()) {
                throw new RunFailure(target().repo() + " has pull requests disabled. Enable them in its settings");
            }
            forge.findOpen(new HeadAndBase(source().repo(), target().repo(), plan.branches()));
            if (!(target().credential() instanceof CredentialSource.App)) {
                forge.checkMayOpenPullRequests();
            }
            return true;
        });
    }

    private void checkBranchRules() throws RunFailure {
        String branch = plan.branches().head();
        Forge.Protection rules = access.ask(source(), TokenPermissions.READ, forge -> forge.protection(branch));
        Optional<String> refusal = rules.refusal(branch, false, plan.commits().areSigned(), source().repo());
        if (refusal.isPresent()) {
            throw new RunFailure(refusal.get());
        }
        if (rules.refusal(branch, true, plan.commits().areSigned(), source().repo())
                .isPresent()) {
            throw CheckResults.Inconclusive.warning("the rule " + rules.ruleAgainstUpdate()
                    + " refuses pushes to such a branch once it exists, so follow-ups will fail");
        }
        if (rules.doubt() != null) {
            throw CheckResults.Inconclusive.unknown(rules.doubt());
        }
    }

    private void checkSignaturesOnBase() throws RunFailure {
        String rule = access.ask(
                        target(),
                        TokenPermissions.READ,
                        forge -> forge.protection(plan.branches().base()))
                .signatureRule();
        if (rule != null && !plan.commits().areSigned()) {
            throw CheckResults.Inconclusive.warning("the rule " + rule
                    + " requires signed commits: set the recipe's delivery.signingKey or delivery.signWithApp");
        }
    }

    private void checkAppHas(ForgeTarget repo, TokenPermissions permissions) throws RunFailure {
        if (!(repo.credential() instanceof CredentialSource.App app)) {
            throw CheckResults.Inconclusive.notTried(
                    "a forge does not say this of a token, and trying it would change the repository");
        }
        access.checkGranted(app, repo.repo(), permissions);
    }

    private boolean mayChangeWorkflows() {
        return ForgeKinds.byId(target().forge().kind()).needsWorkflowPermission(".github/workflows/ci.yml")
                && plan.policy().allowPaths().stream()
                        .anyMatch(path -> path.matches("/?\\.github(/\\*{0,2}|/workflows.*)?"));
    }

    /** Turns a failure into a warning, for a permission without which the delivery still succeeds. */
    private static void warnUnless(CheckResults.Check check, String consequence) throws RunFailure, Rejection {
        try {
            check.run();
        } catch (CheckResults.Inconclusive e) {
            throw e;
        } catch (RunFailure e) {
            throw CheckResults.Inconclusive.warning(e.explanation() + "; " + consequence);
        }
    }
}
