package dev.postern.operator.spawner.issues;

import dev.postern.client.ForgeAccess;
import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.crds.spawner.SpawnerSpec;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.registry.Forges;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.operator.spawner.issues.repos.RepoWorker;
import dev.postern.planner.run.ForgeTarget;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** One spawner's access to one repository. The token and the ETags are reused until the repository or the spec changes. */
final class ForgeConnection implements RepoWorker {
    private final ForgeAccess access;
    private final Clock clock;
    private @Nullable Open open;

    private record Open(
            ForgeTarget target, Long generation, IssueWorker worker, CredentialSession session, SecretMasker masker) {}

    ForgeConnection(ForgeAccess access, Clock clock) {
        this.clock = clock;
        this.access = access;
    }

    @Override
    public void run(SpawnerStore store, ForgeTarget target, RepoWorker.Task task) throws RunFailure {
        Open current = openFor(store, target);
        try {
            current.session().runWhileTokenIsNew(() -> {
                switch (task) {
                    case POLL -> current.worker().poll(store);
                    case ADVANCE_CLAIMS -> current.worker().advanceClaims(store);
                    case ABANDON_CLAIMS -> current.worker().abandonClaims(store);
                    case OFFER_LABEL -> current.worker().offerLabel(store);
                }
            });
        } catch (RunFailure e) {
            // The next poll reads the Secret again, where someone may have replaced the token. An interrupted poll
            // keeps the token, because it could not revoke it, and the clean-up that follows may find no Secret.
            if (!(e instanceof TransientFailure) && !Thread.currentThread().isInterrupted()) {
                current.session().close();
            }
            throw e;
        }
    }

    @Override
    public String mask(String text) {
        return open == null ? text : open.masker().apply(text);
    }

    @Override
    public void close() {
        if (open != null) {
            open.session().close();
            open = null;
        }
    }

    private Open openFor(SpawnerStore store, ForgeTarget target) throws RunFailure {
        ObjectMeta metadata = store.spawner().getMetadata();
        // Marking an object for deletion raises its generation too, and by then the Secret may be gone.
        if (open != null
                && open.target().equals(target)
                && (open.generation().equals(metadata.getGeneration())
                        || store.spawner().isMarkedForDeletion())) {
            return open;
        }
        close();
        SecretMasker masker = new SecretMasker();
        CredentialSession session = access.credentials(metadata.getNamespace(), masker)
                .openSession(target.credential(), target.repo(), permissions(store.issueSettings()));
        IssueWorker worker =
                new IssueWorker(Forges.issueTracker(access.http(), target.forge(), session), target.repo(), clock);
        open = new Open(target, metadata.getGeneration(), worker, session, masker);
        return open;
    }

    static TokenPermissions permissions(SpawnerSpec.Issues issues) {
        TokenPermissions needed = TokenPermissions.WRITE_ISSUES.and(
                issues.replies() ? TokenPermissions.WRITE_PULL_REQUESTS : TokenPermissions.READ_PULL_REQUESTS);
        if (issues.followUp().checks() || issues.followUp().conflicts()) {
            // Both look at the tip of the base.
            needed = needed.and(TokenPermissions.READ);
        }
        return issues.followUp().checks() ? needed.andIfGranted(TokenPermissions.READ_CHECKS) : needed;
    }
}
