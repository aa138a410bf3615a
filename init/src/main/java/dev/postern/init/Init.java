package dev.postern.init;

import static java.util.Objects.requireNonNullElse;

import dev.postern.forge.Credential;
import dev.postern.forge.Credentials;
import dev.postern.forge.Http;
import dev.postern.forge.Retries;
import dev.postern.protocol.Author;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.Handover;
import dev.postern.protocol.InitPlan;
import dev.postern.protocol.Json;
import dev.postern.protocol.Mask;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import dev.postern.sinks.Outlet;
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
    private final Mask mask = new Mask();
    private final Outlet outlet;
    private final Map<String, String> agentTokens = new HashMap<>();
    private final List<String> agentMasked = new ArrayList<>();

    Init(PodPaths paths, EventLog log) {
        this.paths = paths;
        this.outlet = new Outlet(log, mask);
    }

    /** Returns the container's exit code. */
    int run() {
        try {
            outlet.connect(paths);
            outlet.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.STARTED, null));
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
            outlet.emitLast(
                    Event.Lifecycle.failed(Event.Phase.INIT, mask.apply(RunFailure.describe(e)), 1),
                    paths.terminationMessage());
            return 1;
        }
        outlet.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.SUCCEEDED, null));
        outlet.finish();
        return 0;
    }

    private Handover prepare(InitPlan plan) throws RunFailure, IOException {
        Map<String, String> network = NetworkVariables.of(plan.network(), paths.stage());
        Retries retries = new Retries(
                Instant.now().plusSeconds(plan.retrySeconds()),
                reason -> outlet.emit(Event.Lifecycle.retrying(Event.Phase.INIT, mask.apply(reason))));
        Http http = new Http(plan.network());
        Credentials credentials = new Credentials(http, Credentials.mountedAt(paths.secrets()), mask, retries);
        try (Accesses accesses = new Accesses(http, credentials)) {
            // All of them first, since one repository may be a submodule of another.
            for (InitPlan.Clone repo : plan.clones()) {
                accesses.open(repo.remote(), repo.equals(plan.clones().getFirst()));
            }
            Checkout checkout = null;
            for (InitPlan.Clone repo : plan.clones()) {
                outlet.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.RUNNING, "git"));
                Path directory = Files.createDirectories(paths.workspace().resolve(repo.path()));
                NativeGit git = new NativeGit(
                        directory,
                        accesses.gitConfig(),
                        network,
                        retries.limitedTo(Duration.ofSeconds(plan.retrySeconds())));
                Access access = accesses.of(repo.remote());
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
                    handOverCredential(copy, accesses.forAgent(repo.remote()), repo);
                }
            }
            return new Handover(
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
        Checkout checkout = BranchChoice.checkOut(delivery, copy, preflight);
        copy.copyObjectsTo(paths.baseRepository());
        Files.writeString(paths.checkout(), Json.write(checkout));
        // The operator puts this into status.
        Files.writeString(
                paths.terminationMessage(), Json.write(delivery.branches().withHead(checkout.branch())));
        return checkout;
    }

    /** Without delivery, the agent pushes for itself. */
    private void handOverCredential(WorkingCopy copy, Access access, InitPlan.Clone repo) throws RunFailure {
        Credential credential = access.credential();
        if (credential != null) {
            copy.store(access.gitConfig());
            Stream.of("GH_TOKEN", requireNonNullElse(repo.tokenVariable(), "GH_TOKEN"))
                    .forEach(variable -> agentTokens.putIfAbsent(variable, credential.password()));
            agentMasked.addAll(credential.spellings());
        }
    }
}
