package dev.postern.init;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.net.Origin;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.TransientFailure;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.Remote;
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
 * Runs the checks of the forge beside the clone, and answers the questions on which the choice of a branch depends.
 * What the forge does not answer is left to the courier, which can wait longer.
 */
final class Preflight implements AutoCloseable {
    /** For an answer that decides where the agent starts. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Future<?>> started = new ArrayList<>();
    private final Map<String, Boolean> hasOpenPullRequest = new ConcurrentHashMap<>();
    private final Map<String, Future<Forge.Protection>> protections = new HashMap<>();
    private final InitPlan.Delivery delivery;
    private final Remote remote;
    private final CloneAccess access;
    private final CredentialProvider credentials;
    private final Retries retries;
    private final ForgeChecks checks;
    private final Duration longestWait;
    private @Nullable Retries patience;

    private interface Check {
        void run() throws RunFailure;
    }

    /** @param access the clone's */
    Preflight(
            InitPlan.Delivery delivery,
            Remote remote,
            CloneAccess access,
            ForgeHttpClient http,
            CredentialProvider credentials,
            Retries retries) {
        this.delivery = delivery;
        this.remote = remote;
        this.access = access;
        this.credentials = credentials.withRetries(retries.limitedTo(Duration.ZERO));
        this.retries = retries;
        this.longestWait = Duration.between(Instant.now(), retries.deadline());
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
        this.checks = new ForgeChecks(delivery, headAndBase, http, forSource, forTarget);
    }

    /** The clearest reasons come first, and the first is the one that is reported. */
    void start() {
        HeadAndBase headAndBase = checks.comparison();
        if (remote.credential() instanceof CredentialSource.App app) {
            // No token that can write is minted before the work has passed the policy.
            TokenPermissions onSource = headAndBase.fromFork()
                    ? TokenPermissions.PUSH
                    : TokenPermissions.PUSH.and(TokenPermissions.WRITE_PULL_REQUESTS);
            start(() -> credentials.checkGranted(app, headAndBase.source(), onSource));
            if (headAndBase.fromFork()) {
                start(() -> credentials.checkGranted(app, headAndBase.target(), TokenPermissions.WRITE_PULL_REQUESTS));
            }
            start(checks::checkRepositories);
        } else {
            start(checks::checkRepositories);
            start(() -> checks.checkMayPush(access.url()));
            start(this::checkApi);
        }
        var _ = protection(delivery.branches().head());
    }

    private void start(Check check) {
        started.add(threads.submit(() -> {
            check.run();
            return true;
        }));
    }

    /** An API on a server of its own that takes no connection gets as long as a clone does, since that is how a mistyped address looks. */
    private void checkApi() throws RunFailure {
        String branch = delivery.branches().head();
        boolean elsewhere = !Origin.of(delivery.target().apiUrl()).equals(Origin.of(access.url()));
        try {
            retries.get(() -> {
                try {
                    hasOpenPullRequest.put(branch, checks.hasOpenPullRequest(branch));
                } catch (TransientFailure e) {
                    if (elsewhere && e.unreachable()) {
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

    void awaitChecks() throws RunFailure {
        for (Future<?> check : started) {
            await(check);
        }
    }

    void checkUnprotected(String branch, boolean exists) throws RunFailure {
        Optional<String> rule = await(protection(branch))
                .map(found -> exists ? found.ruleAgainstUpdate() : found.ruleAgainstCreation());
        if (rule.isPresent()) {
            throw new RunFailure(branch + " is a protected branch: the rule " + rule.get() + " of "
                    + checks.comparison().source() + " does not let the credential push to it");
        }
    }

    private Future<Forge.Protection> protection(String branch) {
        return protections.computeIfAbsent(branch, _ -> threads.submit(() -> checks.protection(branch)));
    }

    /** Empty if the forge does not say. A follow-up goes to its branch either way, so it does not wait to know. */
    Optional<Boolean> hasOpenPullRequest(String branch) {
        return Optional.ofNullable(hasOpenPullRequest.get(branch))
                .or(() -> ask(
                        delivery.mustBeOpen() ? retries.limitedTo(Duration.ZERO) : patience(),
                        () -> checks.hasOpenPullRequest(branch)));
    }

    /** The commits with which pull requests from this branch were merged. Empty too if the forge does not say. */
    List<String> mergeCommits(String branch, Instant since) {
        return ask(patience(), () -> checks.mergeCommits(branch, since)).orElse(List.of());
    }

    /** All questions share it, and it begins with the first. */
    private Retries patience() {
        if (patience == null) {
            patience = retries.limitedTo(Collections.min(List.of(PATIENCE, longestWait)));
        }
        return patience;
    }

    private <T> Optional<T> ask(Retries patience, Retries.Step<T> question) {
        try {
            return Optional.of(patience.get(question));
        } catch (RunFailure e) {
            retries.onRetry().accept(e.explanation());
            return Optional.empty();
        }
    }

    /** Empty after a failure that may pass. */
    private <T> Optional<T> await(Future<T> answer) throws RunFailure {
        try {
            return Optional.of(answer.get());
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TransientFailure passing) {
                retries.onRetry().accept(passing.explanation());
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
