package dev.postern.init;

import dev.postern.forge.Credential;
import dev.postern.forge.Credentials;
import dev.postern.forge.Http;
import dev.postern.protocol.Branches;
import dev.postern.protocol.Checkout;
import dev.postern.protocol.Event;
import dev.postern.protocol.EventLog;
import dev.postern.protocol.Handover;
import dev.postern.protocol.InitPlan;
import dev.postern.protocol.Json;
import dev.postern.protocol.Mask;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leaves the workspace, the stage and the courier's volume ready for the other containers. */
final class Init {
    private final PodPaths paths;
    private final EventLog log;
    private final Mask mask = new Mask();

    Init(PodPaths paths, EventLog log) {
        this.paths = paths;
        this.log = log;
    }

    /** Returns the container's exit code. */
    int run() {
        log.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.STARTED, null));
        try {
            InitPlan plan = Json.read(paths.plan(), InitPlan.class);
            Files.writeString(paths.handover(), Json.write(cloneAll(plan)));
            for (String part : plan.staged()) {
                Folders.copy(paths.installation().resolve(part), paths.stage().resolve(part));
            }
        } catch (RunFailure | IOException e) {
            log.emitLast(
                    Event.Lifecycle.failed(Event.Phase.INIT, mask.apply(RunFailure.describe(e)), 1),
                    paths.terminationMessage());
            return 1;
        }
        log.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.SUCCEEDED, null));
        return 0;
    }

    private Handover cloneAll(InitPlan plan) throws RunFailure, IOException {
        Http http = new Http();
        Credentials credentials = new Credentials(http, paths.secrets(), mask);
        Branches branches = plan.branches();
        Map<String, String> tokens = new HashMap<>();
        String start = null;
        for (InitPlan.Clone repo : plan.clones()) {
            log.emit(Event.Lifecycle.of(Event.Phase.INIT, Event.Lifecycle.Progress.RUNNING, "git"));
            Access access = Access.to(repo.remote(), http, credentials);
            WorkingCopy copy = WorkingCopy.cloneFrom(access, paths.workspace().resolve(repo.path()), plan.author());
            if (branches != null && start == null) {
                start = prepareDelivery(copy, repo.ref(), branches);
            } else {
                copy.checkOut(repo.ref());
            }
            Credential credential = access.credential();
            if (branches == null && credential != null) {
                copy.keepAccess();
                tokens.putIfAbsent("GH_TOKEN", credential.password());
                if (repo.tokenVariable() != null) {
                    tokens.putIfAbsent(repo.tokenVariable(), credential.password());
                }
            }
        }
        return new Handover(start, tokens);
    }

    private String prepareDelivery(WorkingCopy copy, @Nullable String ref, Branches branches)
            throws RunFailure, IOException {
        Checkout checkout = copy.startBranch(branches, ref);
        copy.copyObjectsTo(paths.baseRepository());
        Files.writeString(paths.checkout(), Json.write(checkout));
        return checkout.start();
    }
}
