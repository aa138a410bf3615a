package dev.postern.init;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Json;
import dev.postern.forge.CloneUrls;
import dev.postern.forge.GitHttpEndpoint;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.CloneReport;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.Remote;
import dev.postern.protocol.remote.RepoName;
import dev.postern.sinks.EventPublisher;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Clones the repositories of one plan into the workspace. */
final class WorkspaceCloner {
    /** The agent's token is put into this variable on every kind of forge, as well as into the one that the recipe names. */
    private static final String DEFAULT_TOKEN_VARIABLE = "GH_TOKEN";

    private static final Duration ATTACHMENT_RETRIES = Duration.ofSeconds(20);

    private final InitPlan plan;
    private final SecretMasker masker;
    private final PodPaths paths;
    private final EventPublisher events;
    private final Map<String, String> networkVariables;
    private final InputFiles inputs;
    private final Retries retries;
    private final ForgeHttpClient http;
    private final CredentialProvider credentials;
    private final Map<String, String> agentTokens = new HashMap<>();
    private final List<String> agentMaskedValues = new ArrayList<>();
    private final StringBuilder promptNotes = new StringBuilder();
    private String earlierSummary = "";
    private @Nullable Checkout checkout;
    private InitResult.@Nullable BaseMerge merge;

    WorkspaceCloner(InitPlan plan, PodPaths paths, SecretMasker masker, EventPublisher events)
            throws RunFailure, IOException {
        this.plan = plan;
        this.masker = masker;
        this.paths = paths;
        this.events = events;
        this.networkVariables = NetworkVariables.of(plan.network(), paths.stage());
        this.inputs = new InputFiles(plan.inputs(), paths);
        this.retries = new Retries(
                Instant.now().plusSeconds(plan.retrySeconds()),
                reason -> events.emit(Event.Lifecycle.retrying(Event.Phase.INIT, masker.apply(reason))));
        plan.network().proxySecrets().forEach(masker::add);
        this.http = new ForgeHttpClient(plan.network());
        this.credentials = Forges.credentials(http, SecretReader.mountedAt(paths.secrets()), masker, retries);
    }

    InitResult cloneAll() throws RunFailure, IOException {
        promptNotes.append(inputs.copyFiles());
        try (CloneCredentials cloneCredentials = new CloneCredentials(http, credentials)) {
            // Every credential is obtained before any clone, since one repository may be a submodule of another.
            for (InitPlan.Clone repo : plan.clones()) {
                cloneCredentials.open(repo.remote(), isFirst(repo));
                checkStillAllowed(repo, cloneCredentials.of(repo.remote()));
            }
            InitPlan.Delivery delivery =
                    plan.delivery() == null ? null : withBaseResolved(plan.delivery(), cloneCredentials);
            for (InitPlan.Clone repo : plan.clones()) {
                cloneOne(repo, cloneCredentials, delivery);
            }
        }
        List<String> otherClones =
                plan.clones().stream().skip(1).map(InitPlan.Clone::path).toList();
        return new InitResult(
                checkout,
                earlierSummary,
                otherClones,
                agentTokens,
                agentMaskedValues,
                networkVariables,
                promptNotes.toString(),
                merge);
    }

    private void cloneOne(InitPlan.Clone repo, CloneCredentials cloneCredentials, InitPlan.@Nullable Delivery delivery)
            throws RunFailure, IOException {
        events.emit(Event.Lifecycle.running(Event.Lifecycle.Step.CLONE));
        CloneAccess access = cloneCredentials.of(repo.remote());
        WorkingCopy copy = new WorkingCopy(gitFor(repo, cloneCredentials), access.url(), repo);
        if (delivery != null && isFirst(repo)) {
            prepareDelivery(copy, access, delivery);
            return;
        }
        copy.cloneWithAuthor(plan.author());
        copy.checkOut();
        copy.checkOutSubmodules();
        if (delivery == null) {
            giveCredentialToAgent(copy, cloneCredentials.forAgent(repo.remote()));
        } else if (delivery.verified()) {
            new VerifierWorkspace(paths).addOther(copy);
        }
    }

    /** The verifier's copy is made before the merge starts, so that it has no merge in progress. */
    private void prepareDelivery(WorkingCopy copy, CloneAccess access, InitPlan.Delivery delivery)
            throws RunFailure, IOException {
        Checkout cloned = cloneForDelivery(copy, access, delivery);
        checkout = cloned;
        copy.checkOutSubmodules();
        if (delivery.verified()) {
            new VerifierWorkspace(paths).addDelivered(copy);
        }
        promptNotes.append(
                fetchAttachments(delivery, requireNonNull(copy.repo().remote().credential()), access));
        if (delivery.merge() != InitPlan.Merge.NONE) {
            BaseMerger.Started started = new BaseMerger(copy.git(), delivery, cloned).start();
            promptNotes.append(started.promptNotes());
            merge = started.merge();
        }
    }

    /** Only a repository with a credential has been located yet. */
    private void checkStillAllowed(InitPlan.Clone repo, CloneAccess access) throws RunFailure {
        if (!repo.allow().isEmpty()) {
            URI url = access.credential() == null
                    ? retries.get(() -> GitHttpEndpoint.locate(http, access.url(), null))
                    : access.url();
            repo.checkMove(
                    requireNonNull(repo.remote().name()),
                    CloneUrls.lastTwoSegments(url).map(RepoName::toString).orElse(""));
        }
    }

    /** The forge is asked and not the clone, because a fork's default branch need not be its parent's. */
    private InitPlan.Delivery withBaseResolved(InitPlan.Delivery delivery, CloneCredentials cloneCredentials)
            throws RunFailure {
        String base = delivery.branches().base();
        if (!base.equals(Branches.DEFAULT_BRANCH)) {
            return delivery;
        }
        Remote source = plan.clones().getFirst().remote();
        RepoName target = delivery.target().repo();
        try (CredentialSession session = target.equals(source.name())
                ? credentials.sessionUsing(
                        requireNonNull(cloneCredentials.of(source).credential()))
                : credentials.openSession(requireNonNull(source.credential()), target, TokenPermissions.READ)) {
            return delivery.withBase(session.use(credential ->
                    Forges.forge(http, delivery.target(), credential).resolveBase(base)));
        }
    }

    /** An App's token for the clone can read nothing but code. */
    private String fetchAttachments(InitPlan.Delivery delivery, CredentialSource source, CloneAccess access)
            throws IOException {
        CredentialProvider provider = credentials.withRetries(retries.limitedTo(ATTACHMENT_RETRIES));
        try (CredentialSession session = source instanceof CredentialSource.App
                ? provider.openSession(source, delivery.target().repo(), TokenPermissions.READ_ISSUES)
                : provider.sessionUsing(requireNonNull(access.credential()))) {
            return inputs.fetchAttachments(
                    (attachment, file, maxBytes) ->
                            session.use(credential -> Forges.forge(http, delivery.target(), credential)
                                    .saveAttachment(attachment, file, maxBytes)),
                    problem -> events.log().line(Json.write(masker.apply(problem))));
        }
    }

    private boolean isFirst(InitPlan.Clone repo) {
        return repo.equals(plan.clones().getFirst());
    }

    /** Each repository gets the plan's full time for retries. */
    private NativeGit gitFor(InitPlan.Clone repo, CloneCredentials cloneCredentials) throws IOException {
        return new NativeGit(
                Files.createDirectories(paths.workspace().resolve(repo.path())),
                cloneCredentials.gitConfig(),
                networkVariables,
                retries.limitedTo(Duration.ofSeconds(plan.retrySeconds())),
                cloneCredentials::hasNewToken);
    }

    private Checkout cloneForDelivery(WorkingCopy copy, CloneAccess access, InitPlan.Delivery delivery)
            throws RunFailure, IOException {
        try (Preflight preflight = new Preflight(delivery, copy.repo(), access, http, credentials, retries)) {
            preflight.start();
            copy.cloneWithAuthor(plan.author());
            Checkout selected = BranchSelector.checkOut(delivery, copy, preflight);
            earlierSummary = preflight.earlierSummary(selected.branch());
            copy.copyObjectsTo(paths.baseRepository());
            Files.writeString(paths.checkout(), Json.write(selected));
            Files.writeString(
                    paths.terminationMessage(),
                    Json.write(new CloneReport(
                            selected.branch(), selected.branches().base(), preflight.repositoryId())));
            return selected;
        }
    }

    /** In a run without delivery, the agent pushes for itself. */
    private void giveCredentialToAgent(WorkingCopy copy, CloneAccess access) throws RunFailure {
        Credential credential = access.credential();
        if (credential != null) {
            copy.storeConfig(access.gitConfig());
            Stream.of(DEFAULT_TOKEN_VARIABLE, requireNonNullElse(copy.repo().tokenVariable(), DEFAULT_TOKEN_VARIABLE))
                    .forEach(variable -> agentTokens.putIfAbsent(variable, credential.password()));
            agentMaskedValues.addAll(credential.maskedForms());
        }
    }
}
