package dev.postern.init;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.common.text.Json;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.auth.CredentialProvider;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.EventPublisher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Leaves the workspace, the stage and the courier's volume ready for the other containers. */
final class Init {
    private final PodPaths paths;
    private final SecretMasker masker = new SecretMasker();
    private final EventPublisher events;
    private final Map<String, String> agentTokens = new HashMap<>();
    private final List<String> agentMasked = new ArrayList<>();

    Init(PodPaths paths, EventLog log) {
        this.paths = paths;
        this.events = new EventPublisher(log, masker);
    }

    /** Returns the container's exit code. */
    int run() {
        try {
            events.connect(paths);
            events.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.STARTED, null));
            InitPlan plan = Json.read(paths.plan(), InitPlan.class);
            Files.writeString(paths.handover(), Json.write(prepare(plan)));
            for (String part : plan.staged()) {
                // The Station may well have a CLI that this image lacks, so that is for the supervisor to say.
                if (Files.exists(paths.installation().resolve(part))) {

                    Folders.copy(
                            paths.installation().resolve(part), paths.stage().resolve(part));
                }
            }
        } catch (RunFailure | IOException e) {
            events.emitLast(
                    Event.Lifecycle.failed(Event.Phase.INIT, masker.apply(RunFailure.describe(e)), 1),
                    paths.terminationMessage());
            return 1;
        }
        events.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.SUCCEEDED, null));
        events.finish();
        return 0;
    }

    private InitResult prepare(InitPlan plan) throws RunFailure, IOException {
        Map<String, String> network = NetworkVariables.of(plan.network(), paths.stage());
        Retries retries = new Retries(
                Instant.now().plusSeconds(plan.retrySeconds()),
                reason -> events.emit(Event.Lifecycle.retrying(Event.Phase.INIT, masker.apply(reason))));
        ForgeHttpClient http = new ForgeHttpClient(plan.network());
        CredentialProvider credentials =
                Forges.credentials(http, SecretReader.mountedAt(paths.secrets()), masker, retries);
        try (CloneCredentials cloneCredentials = new CloneCredentials(http, credentials)) {
            // All of them first, since one repository may be a submodule of another.
            for (InitPlan.Clone repo : plan.clones()) {
                cloneCredentials.open(repo.remote(), repo.equals(plan.clones().getFirst()));
            }
            Checkout checkout = null;
            for (InitPlan.Clone repo : plan.clones()) {
                events.emit(Event.Lifecycle.running(Event.Lifecycle.Step.CLONE));
                Path directory = Files.createDirectories(paths.workspace().resolve(repo.path()));
                NativeGit git = new NativeGit(
                        directory,
                        cloneCredentials.gitConfig(),
                        network,
                        retries.limitedTo(Duration.ofSeconds(plan.retrySeconds())));
                CloneAccess access = cloneCredentials.of(repo.remote());
                WorkingCopy copy = new WorkingCopy(git, access.url(), repo);
                InitPlan.Delivery delivery = plan.delivery();
                if (delivery != null && checkout == null) {
                    try (Preflight preflight =
                            new Preflight(delivery, repo.remote(), access, http, credentials, retries)) {
                        checkout = cloneForDelivery(copy, plan.author(), delivery, preflight);
                    }
                } else {
                    copy.cloneAs(plan.author());
                    copy.checkOut();
                }
                copy.checkOutSubmodules();
                if (delivery == null) {
                    handOverCredential(copy, cloneCredentials.forAgent(repo.remote()), repo);
                }
            }
            return new InitResult(
                    checkout,
                    plan.clones().stream().skip(1).map(InitPlan.Clone::path).toList(),
                    agentTokens,
                    agentMasked,
                    network);
        }
    }

    private Checkout cloneForDelivery(WorkingCopy copy, Author author, InitPlan.Delivery delivery, Preflight preflight)
            throws RunFailure, IOException {
        // A redelivery pays no model, and its commit may be pushed already, so the courier is left to find out.
        if (!delivery.redelivery()) {
            preflight.start();
        }
        copy.cloneAs(author);
        Checkout checkout = BranchSelector.checkOut(delivery, copy, preflight);
        copy.copyObjectsTo(paths.baseRepository());
        Files.writeString(paths.checkout(), Json.write(checkout));
        // The operator puts this into status.
        Files.writeString(
                paths.terminationMessage(), Json.write(delivery.branches().withHead(checkout.branch())));
        return checkout;
    }

    /** Without delivery, the agent pushes for itself. */
    private void handOverCredential(WorkingCopy copy, CloneAccess access, InitPlan.Clone repo) throws RunFailure {
        Credential credential = access.credential();
        if (credential != null) {
            copy.store(access.gitConfig());
            Stream.of("GH_TOKEN", requireNonNullElse(repo.tokenVariable(), "GH_TOKEN"))
                    .forEach(variable -> agentTokens.putIfAbsent(variable, credential.password()));
            agentMasked.addAll(credential.maskedForms());
        }
    }
}
