package dev.postern.courier.publish;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.process.TimeLimit;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Json;
import dev.postern.courier.description.RunResults;
import dev.postern.forge.Forge;
import dev.postern.forge.HeadAndBase;
import dev.postern.forge.PullRequestContent;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import dev.postern.sinks.EventPublisher;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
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

    private record Opened(Forge.PullRequest pullRequest, boolean isNew, String commit) {}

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

    public Event.Delivery publish(ApprovedChange approved, RunResults results, URI url, Instant deadline)
            throws RunFailure {
        events.log().emit(Event.Lifecycle.running(Event.Lifecycle.Step.PUSH));
        Retries retries = new Retries(
                deadline,
                reason -> events.emit(Event.Lifecycle.retrying(Event.Phase.DELIVERY, masker.apply(reason))),
                cancellation::isCancelled);
        try (PushCredentialReader.Sessions sessions = credentials.open(approved, headAndBase, plan, retries)) {
            PullRequestAnnotator annotator = new PullRequestAnnotator(plan, this::forge, sessions.forApi(), retries);
            Opened opened = TimeLimit.call(
                    Duration.between(Instant.now(), deadline).plus(LAST_RESPONSE_TIME),
                    "the delivery",
                    () -> pushAndOpen(approved, results, new GitRemote(repository, url, http), sessions, annotator));
            Event.Delivery event = Event.Delivery.opened(
                    opened.pullRequest().url(), approved.change().withCommit(opened.commit()));
            cancellation.delivered(event);
            List<String> problems = new ArrayList<>(annotator.postStatus(
                    opened.pullRequest(),
                    results,
                    opened.commit(),
                    () -> log("the credential may not write commit statuses, so " + Forge.CommitStatus.CONTEXT
                            + " was not posted")));
            problems.addAll(
                    opened.isNew()
                            ? annotator.addLabelsAndReviewers(opened.pullRequest())
                            : annotator.update(opened.pullRequest(), approved.text(), results, opened.commit()));
            return problems.isEmpty() ? event : event.withReason(masker.apply(String.join("; ", problems)));
        }
    }

    private Opened pushAndOpen(
            ApprovedChange approved,
            RunResults results,
            GitRemote remote,
            PushCredentialReader.Sessions sessions,
            PullRequestAnnotator annotator)
            throws RunFailure, IOException {
        // The API is asked before the push, so that no stray branch is left if it cannot be reached.
        Optional<Forge.PullRequest> existing =
                sessions.forApi().use(credential -> forge(credential).findOpen(headAndBase));
        if (existing.isEmpty() && plan.pullRequest().mustBeOpen()) {
            throw new RunFailure(Branches.NO_LONGER_OPEN);
        }
        ObjectId commit = plan.commits().signWithApp()
                ? signWithApp(approved, remote, sessions)
                : ObjectId.fromString(approved.change().commit());
        if (existing.isPresent() && !cancellation.isCancelled()) {
            annotator.announcePush(existing.get(), commit.name()).forEach(this::log);
        }
        if (existing.isPresent() && !results.failed().isEmpty()) {
            // Work that fails its checks never reaches a pull request that is ready for review.
            cancellation.beginPush();
            sessions.forApi()
                    .run(credential -> forge(credential).setDraft(existing.get().number(), true));
        }
        new BranchPusher(plan, remote, cancellation, commit, existing.isPresent()).push(sessions);
        if (existing.isPresent()) {
            return new Opened(existing.get(), false, commit.name());
        }
        PullRequestContent content = approved.text().compose(results, commit.name());
        Forge.PullRequest opened = sessions.forApi().use(credential -> findOrOpen(forge(credential), content));
        // Someone else may have opened one since the first lookup.
        return new Opened(opened, opened.wasOpenedBy(plan.run()), commit.name());
    }

    private ObjectId signWithApp(ApprovedChange approved, GitRemote remote, PushCredentialReader.Sessions sessions)
            throws RunFailure, IOException {
        cancellation.beginPush();
        ForgeRef source = plan.pullRequest().target().withRepo(headAndBase.source());
        return new AppSigner(plan, remote, credential -> Forges.forge(http, source, credential), sessions.forPush())
                .sign(approved);
    }

    private Forge.PullRequest findOrOpen(Forge forge, PullRequestContent content) throws RunFailure {
        Optional<Forge.PullRequest> open = forge.findOpen(headAndBase);
        return open.isPresent() ? open.get() : forge.open(headAndBase, content);
    }

    private void log(String problem) {
        events.log().line(Json.write(masker.apply(problem)));
    }

    private Forge forge(Credential credential) {
        return Forges.forge(http, plan.pullRequest().target(), credential);
    }
}
