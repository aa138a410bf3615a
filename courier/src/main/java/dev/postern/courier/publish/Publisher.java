package dev.postern.courier.publish;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Json;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.RepoName;
import dev.postern.sinks.EventPublisher;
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
public final class Publisher {
    private static final Duration DECORATING = Duration.ofSeconds(30);

    /** For a request that began just before the deadline to come back, so that its true outcome is reported. */
    private static final Duration LAST_ANSWER = Duration.ofSeconds(30);

    private final CourierPlan plan;
    private final Repository repository;
    private final PodPaths paths;
    private final SecretMasker masker;
    private final EventPublisher events;
    private final PushCancellation cancellation;
    private final ForgeHttpClient http;
    private final HeadAndBase headAndBase;

    private record Opened(Forge.PullRequest pullRequest, boolean isNew) {}

    public Publisher(
            CourierPlan plan,
            Repository repository,
            PodPaths paths,
            SecretMasker masker,
            EventPublisher events,
            PushCancellation cancellation)
            throws RunFailure {
        this.cancellation = cancellation;
        this.plan = plan;
        this.repository = repository;
        this.paths = paths;
        this.masker = masker;
        this.events = events;
        this.http = new ForgeHttpClient(plan.network());
        // JGit's connections take their trust from here, and have no setting of their own for it.
        HttpsURLConnection.setDefaultSSLSocketFactory(http.tls().getSocketFactory());
        RepoName target = plan.pullRequest().target().repo();
        this.headAndBase = new HeadAndBase(requireNonNullElse(plan.remote().name(), target), target, plan.branches());
    }

    /** No credential is read or minted before this. */
    public Event.Delivery publish(ApprovedChange work, URI url, Instant deadline) throws RunFailure {
        events.log().emit(Event.Lifecycle.running(Event.Lifecycle.Step.PUSH));
        Retries retries = new Retries(
                deadline,
                reason -> events.emit(Event.Lifecycle.retrying(Event.Phase.DELIVERY, masker.apply(reason))),
                cancellation::isCancelled);
        CredentialProvider credentials =
                Forges.credentials(http, SecretReader.mountedAt(paths.secrets()), masker, retries);
        CredentialSource source = requireNonNull(plan.remote().credential());
        TokenPermissions toPush = work.touchesWorkflows()
                ? TokenPermissions.PUSH.and(TokenPermissions.PUSH_WORKFLOWS)
                : TokenPermissions.PUSH;
        boolean fork = headAndBase.fromFork();
        try (CredentialSession forGit = credentials.openSession(
                        source,
                        headAndBase.source(),
                        fork ? toPush : toPush.and(TokenPermissions.WRITE_PULL_REQUESTS));
                CredentialSession forTarget =
                        credentials.openSession(source, headAndBase.target(), TokenPermissions.WRITE_PULL_REQUESTS)) {
            CredentialSession forApi = fork ? forTarget : forGit;
            Duration time = Duration.between(Instant.now(), deadline).plus(LAST_ANSWER);
            Opened opened = TimeLimit.call(
                    time,
                    "the delivery",
                    () -> pushAndOpen(work, new GitRemote(repository, url, http), forGit, forApi, retries));
            Event.Delivery event = Event.Delivery.opened(opened.pullRequest().url(), work.change());
            cancellation.delivered(event);
            List<String> problems = opened.isNew()
                    ? decorate(opened.pullRequest(), forApi, retries)
                    : nameOmissions(opened.pullRequest(), work, forApi, retries);
            return problems.isEmpty() ? event : event.withReason(masker.apply(String.join("; ", problems)));
        }
    }

    private Opened pushAndOpen(
            ApprovedChange work, GitRemote remote, CredentialSession forGit, CredentialSession forApi, Retries retries)
            throws RunFailure {
        // Asked before the push, so that an API that cannot be reached leaves no stray branch.
        Optional<Forge.PullRequest> before =
                forApi.use(credential -> forge(credential).findOpen(headAndBase));
        boolean wasOpen = before.isPresent();
        if (!wasOpen && plan.pullRequest().mustBeOpen()) {
            throw new RunFailure(Branches.NO_LONGER_OPEN);
        }
        if (wasOpen && !cancellation.isCancelled()) {
            announce(before.get(), work, forApi, retries);
        }
        ObjectId commit = ObjectId.fromString(work.change().commit());
        forGit.run(credential -> {
            GitRemote.Tips tips = remote.tips(credential, plan.branches());
            checkMovable(tips, wasOpen || commit.equals(tips.head()));
            cancellation.beginPush();
            if (!commit.equals(tips.head())) {
                remote.push(credential, commit, plan.branches(), tips);
            }
        });
        if (wasOpen) {
            return new Opened(before.get(), false);
        }
        Forge.PullRequest opened = forApi.use(credential -> {
            Optional<Forge.PullRequest> open = forge(credential).findOpen(headAndBase);
            return open.isPresent() ? open.get() : forge(credential).open(headAndBase, work.pullRequest());
        });
        // Someone else may have opened one since the first look.
        return new Opened(opened, opened.wasOpenedBy(plan.run()));
    }

    /** Lets the operator find this delivery if the report of it is lost. The push goes ahead without. */
    private void announce(
            Forge.PullRequest pullRequest, ApprovedChange work, CredentialSession session, Retries retries) {
        problemOf(
                        session,
                        retries,
                        credential -> forge(credential)
                                .announcePush(
                                        pullRequest.number(),
                                        plan.uid(),
                                        work.change().commit()))
                .ifPresent(problem -> events.log().line(Json.write(masker.apply(problem))));
    }

    /** A new pull request has them in its body. Returns what went wrong. */
    private List<String> nameOmissions(
            Forge.PullRequest pullRequest, ApprovedChange work, CredentialSession session, Retries retries) {
        if (work.omissions().isBlank()) {
            return List.of();
        }
        String note = "The run `" + plan.run() + "` added " + work.change().commit() + ".\n\n"
                + work.omissions().strip();
        return problemOf(
                        session,
                        retries,
                        credential -> forge(credential).addNote(pullRequest.number(), plan.uid(), note))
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
    private List<String> decorate(Forge.PullRequest pullRequest, CredentialSession session, Retries retries) {
        CourierPlan.PullRequest wanted = plan.pullRequest();
        Optional<String> labelling = wanted.labels().isEmpty()
                ? Optional.empty()
                : problemOf(
                        session, retries, credential -> forge(credential).label(pullRequest.number(), wanted.labels()));
        Optional<String> asking = wanted.reviewers().isEmpty()
                ? Optional.empty()
                : problemOf(
                        session,
                        retries,
                        credential -> forge(credential).requestReview(pullRequest.number(), wanted.reviewers()));
        return Stream.concat(labelling.stream(), asking.stream()).toList();
    }

    private static Optional<String> problemOf(
            CredentialSession session, Retries retries, CredentialSession.Action action) {
        try {
            session.run(retries.limitedTo(DECORATING), action);
            return Optional.empty();
        } catch (RunFailure e) {
            return Optional.of(e.explanation());
        }
    }

    private Forge forge(Credential credential) {
        return Forges.forge(http, plan.pullRequest().target(), credential);
    }
}
