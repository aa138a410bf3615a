package dev.postern.init;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.net.Origin;
import dev.postern.forge.DescriptionSection;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.TransientFailure;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.Remote;
import dev.postern.protocol.remote.RepoName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Runs the checks of the forge while the clone is in progress, and answers the questions that the choice of a branch needs.
 * A check that the forge does not answer is left to the courier, which can wait longer.
 */
final class Preflight implements AutoCloseable {
    /** How long, in total, to retry the questions whose answers decide where the agent starts. */
    private static final Duration QUESTION_TIMEOUT = Duration.ofSeconds(30);

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Future<?>> started = new ArrayList<>();
    private final Map<String, Optional<Forge.PullRequest>> openPullRequests = new ConcurrentHashMap<>();
    private final Map<String, Future<Forge.Protection>> protections = new HashMap<>();
    private final InitPlan.Delivery delivery;
    private final Remote remote;
    private final CloneAccess access;
    private final CredentialProvider credentials;
    private final Retries retries;
    private final ForgeChecks checks;
    private final Duration retryTime;
    private @Nullable Retries questionRetries;
    private volatile @Nullable String repositoryId;

    private interface Check {
        void run() throws RunFailure;
    }

    /** @param access the address and credential of the clone */
    Preflight(
            InitPlan.Delivery delivery,
            InitPlan.Clone repo,
            CloneAccess access,
            ForgeHttpClient http,
            CredentialProvider credentials,
            Retries retries) {
        this.delivery = delivery;
        this.remote = repo.remote();
        this.access = access;
        this.credentials = credentials.withRetries(retries.limitedTo(Duration.ZERO));
        this.retries = retries;
        this.retryTime = Duration.between(Instant.now(), retries.deadline());
        HeadAndBase headAndBase = new HeadAndBase(
                requireNonNullElse(remote.name(), delivery.target().repo()),
                delivery.target().repo(),
                delivery.branches());
        CredentialSession forSource = this.credentials.sessionUsing(requireNonNull(access.credential()));
        CredentialSession forTarget = headAndBase.fromFork() || remote.credential() instanceof CredentialSource.App
                ? this.credentials.openSession(
                        requireNonNull(remote.credential()),
                        headAndBase.target(),
                        TokenPermissions.READ.and(TokenPermissions.READ_PULL_REQUESTS))
                : forSource;
        this.checks = new ForgeChecks(delivery, repo, headAndBase, http, forSource, forTarget);
    }

    void start() {
        String earlierId = delivery.repositoryId();
        if (earlierId != null) {
            start(() -> checkTargetHasId(earlierId));
        } else if (delivery.redelivery()) {
            start(() -> repositoryId = checks.targetId().orElse(null));
        }
        // A redelivery leaves the other checks to the courier: it calls no model, and its commit may be pushed already.
        if (!delivery.redelivery()) {
            startAll();
        }
    }

    /** A deleted repository's name may now be another's. The courier does not check this, so the forge must answer here. */
    private void checkTargetHasId(String earlierId) throws RunFailure {
        RepoName target = checks.headAndBase().target();
        Optional<String> id;
        try {
            id = retries.get(checks::targetId);
        } catch (TransientFailure e) {
            throw new RunFailure("could not check that " + target + " is still the earlier run's repository", e);
        }
        if (!id.orElse(earlierId).equals(earlierId)) {
            throw new RunFailure(target + " is not the repository of the earlier run, which had the id " + earlierId
                    + " on the forge: to use it anyway, set targetRepo, or pass --target-repo " + target);
        }
        repositoryId = earlierId;
    }

    /** Only the first failure in this order is reported, so the checks with the clearest messages come first. */
    private void startAll() {
        HeadAndBase headAndBase = checks.headAndBase();
        if (remote.credential() instanceof CredentialSource.App app) {
            // No token that can write is minted before the work has passed the policy.
            TokenPermissions onSource = headAndBase.fromFork()
                    ? TokenPermissions.PUSH
                    : TokenPermissions.PUSH.and(TokenPermissions.WRITE_PULL_REQUESTS);
            start(() -> credentials.checkGranted(app, headAndBase.source(), onSource));
            if (headAndBase.fromFork()) {
                start(() -> credentials.checkGranted(app, headAndBase.target(), TokenPermissions.WRITE_PULL_REQUESTS));
            }
            start(this::checkRepositories);
        } else {
            start(this::checkRepositories);
            start(() -> checks.checkMayPush(access.url()));
            start(this::checkApi);
        }
        var _ = protection(delivery.branches().head());
    }

    private void checkRepositories() throws RunFailure {
        checks.checkRepositories().ifPresent(id -> repositoryId = id);
    }

    /** It is known once the checks have ended, if the forge has answered. */
    @Nullable
    String repositoryId() {
        return repositoryId;
    }

    private void start(Check check) {
        started.add(threads.submit(() -> {
            check.run();
            return true;
        }));
    }

    /** An unreachable API on another server than git's is probably mistyped, so it fails the run after as many retries as a clone gets. */
    private void checkApi() throws RunFailure {
        String branch = delivery.branches().head();
        boolean onOtherServer = !Origin.of(delivery.target().apiUrl()).equals(Origin.of(access.url()));
        try {
            retries.get(() -> {
                try {
                    openPullRequests.put(branch, checks.openPullRequest(branch));
                } catch (TransientFailure e) {
                    if (onOtherServer && e.unreachable()) {
                        throw e;
                    }
                    retries.onRetry().accept(e.explanation());
                }
                return true;
            });
        } catch (TransientFailure e) {
            throw checks.withAdvice(e);
        }
    }

    /** In a repository that has replaced the earlier run's, a missing branch or commit is only a symptom. */
    void awaitRepositoryId() throws RunFailure {
        if (delivery.repositoryId() != null) {
            await(started.getFirst());
        }
    }

    void awaitChecks() throws RunFailure {
        for (Future<?> check : started) {
            await(check);
        }
    }

    void checkUnprotected(String branch, boolean exists) throws RunFailure {
        Optional<String> refusal = await(protection(branch))
                .flatMap(found -> found.refusal(
                        branch, exists, delivery.signed(), checks.headAndBase().source()));
        if (refusal.isPresent()) {
            throw new RunFailure(refusal.get());
        }
    }

    private Future<Forge.Protection> protection(String branch) {
        return protections.computeIfAbsent(branch, _ -> threads.submit(() -> checks.protection(branch)));
    }

    /** Returns empty if the forge does not answer. A follow-up uses its branch either way, so it does not retry. */
    Optional<Boolean> hasOpenPullRequest(String branch) {
        if (!openPullRequests.containsKey(branch)) {
            ask(
                            delivery.mustBeOpen() ? retries.limitedTo(Duration.ZERO) : questionRetries(),
                            () -> checks.openPullRequest(branch))
                    .ifPresent(answer -> openPullRequests.put(branch, answer));
        }
        return Optional.ofNullable(openPullRequests.get(branch)).map(Optional::isPresent);
    }

    /** Returns the summary that an earlier run put into the branch's pull request. It asks the forge nothing new. */
    String earlierSummary(String branch) {
        return openPullRequests
                .getOrDefault(branch, Optional.empty())
                .flatMap(pullRequest -> DescriptionSection.SUMMARY.readFrom(pullRequest.body()))
                .orElse("");
    }

    /** Returns the merge commits of the pull requests from this branch, or none if the forge does not answer. */
    List<String> mergeCommits(String branch, Instant since) {
        return ask(questionRetries(), () -> checks.mergeCommits(branch, since)).orElse(List.of());
    }

    /** All questions share one deadline, which is counted from the first of them. */
    private Retries questionRetries() {
        if (questionRetries == null) {
            questionRetries = retries.limitedTo(Collections.min(List.of(QUESTION_TIMEOUT, retryTime)));
        }
        return questionRetries;
    }

    private <T> Optional<T> ask(Retries limit, Retries.Step<T> question) {
        try {
            return Optional.of(limit.get(question));
        } catch (RunFailure e) {
            retries.onRetry().accept(e.explanation());
            return Optional.empty();
        }
    }

    /** Returns empty after a transient failure. */
    private <T> Optional<T> await(Future<T> answer) throws RunFailure {
        try {
            return Optional.of(answer.get());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TransientFailure failure) {
                retries.onRetry().accept(failure.explanation());
                return Optional.empty();
            }
            throw e.getCause() instanceof RunFailure refusal ? refusal : new RunFailure("could not check the forge", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunFailure("checking the forge was interrupted", e);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        threads.close();
        checks.forTarget().close();
    }
}
