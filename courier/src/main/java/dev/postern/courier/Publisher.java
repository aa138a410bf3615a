package dev.postern.courier;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.forge.Comparison;
import dev.postern.forge.Credential;
import dev.postern.forge.Credentials;
import dev.postern.forge.Forge;
import dev.postern.forge.Http;
import dev.postern.forge.Lease;
import dev.postern.forge.Permissions;
import dev.postern.forge.Retries;
import dev.postern.protocol.Bounded;
import dev.postern.protocol.Branches;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.Event;
import dev.postern.protocol.Json;
import dev.postern.protocol.Mask;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RepoName;
import dev.postern.protocol.RunFailure;
import dev.postern.sinks.Outlet;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** The writes of a delivery. Each looks first for what an earlier attempt did, so a lost answer repeats nothing. */
final class Publisher {
    private static final Duration DECORATING = Duration.ofSeconds(30);

    /** For a request that began just before the deadline to come back, so that its true outcome is reported. */
    private static final Duration LAST_ANSWER = Duration.ofSeconds(30);

    private final CourierPlan plan;
    private final Repository repository;
    private final PodPaths paths;
    private final Mask mask;
    private final Outlet outlet;
    private final Brake brake;
    private final Http http;
    private final Comparison comparison;

    private record Opened(Forge.PullRequest pullRequest, boolean isNew) {}

    Publisher(CourierPlan plan, Repository repository, PodPaths paths, Mask mask, Outlet outlet, Brake brake)
            throws RunFailure {
        this.brake = brake;
        this.plan = plan;
        this.repository = repository;
        this.paths = paths;
        this.mask = mask;
        this.outlet = outlet;
        this.http = new Http(plan.network());
        // JGit's connections take their trust from here, and have no setting of their own for it.
        HttpsURLConnection.setDefaultSSLSocketFactory(http.tls().getSocketFactory());
        RepoName target = plan.pullRequest().target();
        this.comparison = new Comparison(requireNonNullElse(plan.remote().name(), target), target, plan.branches());
    }

    /** No credential is read or minted before this. */
    Event.Delivery publish(Cleared work, URI url, Instant deadline) throws RunFailure {
        outlet.log().emit(Event.Lifecycle.of(Event.Phase.DELIVERY, Event.Lifecycle.Progress.RUNNING, "push"));
        Retries retries = new Retries(
                deadline,
                reason -> outlet.emit(Event.Lifecycle.retrying(Event.Phase.DELIVERY, mask.apply(reason))),
                brake::isPulled);
        Credentials credentials = new Credentials(http, Credentials.mountedAt(paths.secrets()), mask, retries);
        CredentialSource source = requireNonNull(plan.remote().credential());
        Permissions toPush = work.touchesWorkflows() ? Permissions.PUSH.and(Permissions.WORKFLOWS) : Permissions.PUSH;
        boolean fork = comparison.fromFork();
        try (Lease forGit = credentials.lease(
                        source, comparison.source(), fork ? toPush : toPush.and(Permissions.PROPOSE));
                Lease forTarget = credentials.lease(source, comparison.target(), Permissions.PROPOSE)) {
            Lease forApi = fork ? forTarget : forGit;
            Duration time = Duration.between(Instant.now(), deadline).plus(LAST_ANSWER);
            Opened opened = Bounded.call(
                    time,
                    "the delivery",
                    () -> pushAndOpen(work, new GitRemote(repository, url, http), forGit, forApi, retries));
            Event.Delivery event = Event.Delivery.opened(opened.pullRequest().url(), work.change());
            brake.delivered(event);
            List<String> problems = opened.isNew()
                    ? decorate(opened.pullRequest(), forApi, retries)
                    : nameOmissions(opened.pullRequest(), work, forApi, retries);
            return problems.isEmpty() ? event : event.withReason(mask.apply(String.join("; ", problems)));
        }
    }

    private Opened pushAndOpen(Cleared work, GitRemote remote, Lease forGit, Lease forApi, Retries retries)
            throws RunFailure {
        // Asked before the push, so that an API that cannot be reached leaves no stray branch.
        Optional<Forge.PullRequest> before =
                forApi.use(credential -> forge(credential).findOpen(comparison));
        boolean wasOpen = before.isPresent();
        if (!wasOpen && plan.pullRequest().mustBeOpen()) {
            throw new RunFailure(Branches.NO_LONGER_OPEN);
        }
        if (wasOpen && !brake.isPulled()) {
            announce(before.get(), work, forApi, retries);
        }
        ObjectId commit = ObjectId.fromString(work.change().commit());
        forGit.run(credential -> {
            GitRemote.Tips tips = remote.tips(credential, plan.branches());
            checkMovable(tips, wasOpen || commit.equals(tips.head()));
            brake.beginPush();
            if (!commit.equals(tips.head())) {
                remote.push(credential, commit, plan.branches(), tips);
            }
        });
        if (wasOpen) {
            return new Opened(before.get(), false);
        }
        Forge.PullRequest opened = forApi.use(credential -> {
            Optional<Forge.PullRequest> open = forge(credential).findOpen(comparison);
            return open.isPresent() ? open.get() : forge(credential).open(comparison, work.proposal());
        });
        // Someone else may have opened one since the first look.
        return new Opened(opened, opened.isSignedBy(plan.run()));
    }

    /** Lets the operator find this delivery if the report of it is lost. The push goes ahead without. */
    private void announce(Forge.PullRequest pullRequest, Cleared work, Lease lease, Retries retries) {
        problemOf(
                        lease,
                        retries,
                        credential -> forge(credential)
                                .announcePush(
                                        pullRequest.number(),
                                        plan.uid(),
                                        work.change().commit()))
                .ifPresent(problem -> outlet.log().line(Json.write(mask.apply(problem))));
    }

    /** A new pull request has them in its body. Returns what went wrong. */
    private List<String> nameOmissions(Forge.PullRequest pullRequest, Cleared work, Lease lease, Retries retries) {
        if (work.omissions().isBlank()) {
            return List.of();
        }
        String note = "The run `" + plan.run() + "` added " + work.change().commit() + ".\n\n"
                + work.omissions().strip();
        return problemOf(
                        lease, retries, credential -> forge(credential).addNote(pullRequest.number(), plan.uid(), note))
                .stream()
                .toList();
    }

    /** @param known whether the branch heads an open pull request, or holds this very commit */
    private void checkMovable(GitRemote.Tips tips, boolean known) throws RunFailure {
        plan.branches().checkNotDefault(tips.defaultBranch());
        if (tips.head() != null && !known) {
            plan.branches().checkOurs(plan.recipeRef());
        }
    }

    /** Returns what went wrong, which never costs the pull request. */
    private List<String> decorate(Forge.PullRequest pullRequest, Lease lease, Retries retries) {
        CourierPlan.PullRequest wanted = plan.pullRequest();
        Optional<String> labelling = wanted.labels().isEmpty()
                ? Optional.empty()
                : problemOf(
                        lease, retries, credential -> forge(credential).label(pullRequest.number(), wanted.labels()));
        Optional<String> asking = wanted.reviewers().isEmpty()
                ? Optional.empty()
                : problemOf(
                        lease,
                        retries,
                        credential -> forge(credential).requestReview(pullRequest.number(), wanted.reviewers()));
        return Stream.concat(labelling.stream(), asking.stream()).toList();
    }

    private static Optional<String> problemOf(Lease lease, Retries retries, Lease.Action action) {
        try {
            lease.run(retries.limitedTo(DECORATING), action);
            return Optional.empty();
        } catch (RunFailure e) {
            return Optional.of(e.reason());
        }
    }

    private Forge forge(Credential credential) {
        return Forge.of(http, plan.pullRequest().apiUrl(), comparison.target(), credential);
    }
}
