package dev.postern.courier.publish;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Json;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.RepoName;
import dev.postern.sinks.EventPublisher;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/**
 * Pushes an approved change and opens its pull request. Each write first checks what an earlier attempt did, so a lost
 * response never causes a duplicate.
 */
public final class Publisher {

    /** How long a request that began just before the deadline may still take, so that its real outcome is reported. */
    private static final Duration LAST_RESPONSE_TIME = Duration.ofSeconds(30);

    private final CourierPlan plan;
    private final Repository repository;
    private final PushCredentialReader credentials;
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
        this.masker = masker;
        this.events = events;
        this.http = new ForgeHttpClient(plan.network());
        this.credentials =
                new PushCredentialReader(plan.remote(), SecretReader.mountedAt(paths.secrets()), http, masker);
        // JGit's connections have no trust setting of their own, and use this default.
        HttpsURLConnection.setDefaultSSLSocketFactory(http.tls().getSocketFactory());
        RepoName target = plan.pullRequest().target().repo();
        this.headAndBase = new HeadAndBase(requireNonNullElse(plan.remote().name(), target), target, plan.branches());
    }

    public Event.Delivery publish(ApprovedChange approved, URI url, Instant deadline) throws RunFailure {
        events.log().emit(Event.Lifecycle.running(Event.Lifecycle.Step.PUSH));
        Retries retries = new Retries(
                deadline,
                reason -> events.emit(Event.Lifecycle.retrying(Event.Phase.DELIVERY, masker.apply(reason))),
                cancellation::isCancelled);
        try (PushCredentialReader.Sessions sessions =
                credentials.open(approved, headAndBase, plan.pullRequest(), retries)) {
            PullRequestAnnotator annotator = new PullRequestAnnotator(plan, this::forge, sessions.forApi(), retries);
            Opened opened = TimeLimit.call(
                    Duration.between(Instant.now(), deadline).plus(LAST_RESPONSE_TIME),
                    "the delivery",
                    () -> pushAndOpen(approved, new GitRemote(repository, url, http), sessions, annotator));
            Event.Delivery event = Event.Delivery.opened(opened.pullRequest().url(), approved.change());
            cancellation.delivered(event);
            List<String> problems = opened.isNew()
                    ? annotator.addLabelsAndReviewers(opened.pullRequest())
                    : annotator.addNote(opened.pullRequest(), approved);
            return problems.isEmpty() ? event : event.withReason(masker.apply(String.join("; ", problems)));
        }
    }

    private Opened pushAndOpen(
            ApprovedChange approved,
            GitRemote remote,
            PushCredentialReader.Sessions sessions,
            PullRequestAnnotator annotator)
            throws RunFailure {
        // The API is asked before the push, so that no stray branch is left if it cannot be reached.
        Optional<Forge.PullRequest> existing =
                sessions.forApi().use(credential -> forge(credential).findOpen(headAndBase));
        if (existing.isEmpty() && plan.pullRequest().mustBeOpen()) {
            throw new RunFailure(Branches.NO_LONGER_OPEN);
        }
        if (existing.isPresent() && !cancellation.isCancelled()) {
            annotator
                    .announcePush(existing.get(), approved)
                    .forEach(problem -> events.log().line(Json.write(masker.apply(problem))));
        }
        ObjectId commit = ObjectId.fromString(approved.change().commit());
        new BranchPusher(plan, remote, cancellation, commit, existing.isPresent()).push(sessions);
        if (existing.isPresent()) {
            return new Opened(existing.get(), false);
        }
        Forge.PullRequest opened = sessions.forApi().use(credential -> findOrOpen(forge(credential), approved));
        // Someone else may have opened one since the first lookup.
        return new Opened(opened, opened.wasOpenedBy(plan.run()));
    }

    private Forge.PullRequest findOrOpen(Forge forge, ApprovedChange approved) throws RunFailure {
        Optional<Forge.PullRequest> open = forge.findOpen(headAndBase);
        return open.isPresent() ? open.get() : forge.open(headAndBase, approved.pullRequest());
    }

    private Forge forge(Credential credential) {
        return Forges.forge(http, plan.pullRequest().target(), credential);
    }
}
