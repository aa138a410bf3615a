package dev.postern.courier.publish;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.forge.auth.Credential;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.TransientFailure;
import dev.postern.git.Bundles;
import dev.postern.protocol.plan.Branches;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.PushResult;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.RemoteRefUpdate;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;
import org.jspecify.annotations.Nullable;

/** The repository on the forge, reached through git's own protocol. */
record GitRemote(Repository repository, URI url, ForgeHttpClient http) {
    private static final int TIMEOUT_SECONDS = 60;

    /** Each is null if the remote has no such branch. */
    record Tips(
            @Nullable ObjectId head,
            @Nullable ObjectId base,
            @Nullable String defaultBranch) {}

    static final class Rejected extends RunFailure {
        Rejected(RemoteRefUpdate update, PushResult result) {
            super("the push was rejected: "
                    + (requireNonNullElse(
                                            update.getMessage(),
                                            update.getStatus().name()) + " " + result.getMessages())
                            .strip());
        }
    }

    private interface Operation<T> {
        T run(Transport transport) throws IOException, RunFailure;
    }

    Tips tips(Credential credential, Branches branches) throws RunFailure {
        String head = Constants.R_HEADS + branches.head();
        String base = Constants.R_HEADS + branches.base();
        return run(credential, "could not list the branches", transport -> {
            try (FetchConnection connection =
                    transport.openFetch(List.of(new RefSpec(head), new RefSpec(base)), Constants.HEAD)) {
                Ref remoteHead = connection.getRef(Constants.HEAD);
                return new Tips(
                        idOf(connection.getRef(head)),
                        idOf(connection.getRef(base)),
                        remoteHead == null
                                ? null
                                : Repository.shortenRefName(
                                        remoteHead.getTarget().getName()));
            }
        });
    }

    /** Never forces, and succeeds only if the branch is still where {@code tips} found it. */
    void push(Credential credential, ObjectId commit, Branches branches, Tips tips) throws RunFailure {
        run(credential, "the push failed", transport -> {
            fetchBaseIfUnknown(transport, branches.base(), tips.base());
            RemoteRefUpdate update = new RemoteRefUpdate(
                    repository,
                    commit.name(),
                    Constants.R_HEADS + branches.head(),
                    false,
                    null,
                    requireNonNullElse(tips.head(), ObjectId.zeroId()));
            PushResult result = transport.push(NullProgressMonitor.INSTANCE, List.of(update));
            return switch (update.getStatus()) {
                case OK, UP_TO_DATE -> result;
                case REJECTED_NONFASTFORWARD ->
                    throw new RunFailure(
                            "the branch " + branches.head()
                                    + " has moved on: someone pushed commits that this run did not start from; redeliver the work to a new branch");
                // The retry reads the branch again, which shows whether it moved to this commit or to someone else's.
                case REJECTED_REMOTE_CHANGED, AWAITING_REPORT, NOT_ATTEMPTED ->
                    throw new TransientFailure(
                            "the outcome of the push is unknown: " + update.getStatus(), Duration.ZERO);
                default -> throw new Rejected(update, result);
            };
        });
    }

    /** Puts a commit's objects on the forge, under a ref that is not a branch. */
    void upload(Credential credential, ObjectId commit, String ref, Branches branches) throws RunFailure {
        Tips tips = tips(credential, branches);
        run(credential, "the push failed", transport -> {
            fetchBaseIfUnknown(transport, branches.base(), tips.base());
            return force(transport, commit.name(), ref);
        });
    }

    void delete(Credential credential, String ref) throws RunFailure {
        run(credential, "could not delete " + ref, transport -> force(transport, null, ref));
    }

    void fetch(Credential credential, String commit) throws RunFailure {
        run(
                credential,
                "could not fetch the commit " + commit,
                transport -> transport.fetch(NullProgressMonitor.INSTANCE, List.of(new RefSpec(commit))));
    }

    /** @param commit null to delete the ref */
    private PushResult force(Transport transport, @Nullable String commit, String ref) throws IOException, Rejected {
        RemoteRefUpdate update = new RemoteRefUpdate(repository, commit, ref, true, null, null);
        PushResult result = transport.push(NullProgressMonitor.INSTANCE, List.of(update));
        return switch (update.getStatus()) {
            case OK, UP_TO_DATE, NON_EXISTING -> result;
            default -> throw new Rejected(update, result);
        };
    }

    /**
     * A push omits only the objects that it can reach from tips that both sides have. With an unknown base tip, it
     * would send the whole history.
     */
    private void fetchBaseIfUnknown(Transport transport, String base, @Nullable ObjectId tip) throws IOException {
        if (tip != null && !repository.getObjectDatabase().has(tip)) {
            transport.fetch(NullProgressMonitor.INSTANCE, List.of(new RefSpec(Constants.R_HEADS + base)));
        }
    }

    /** No redirect is followed, since any status but 2xx aborts the operation. */
    private <T> T run(Credential credential, String failurePrefix, Operation<T> operation) throws RunFailure {
        try (TransportHttp transport = (TransportHttp) Transport.open(repository, new URIish(url.toString()))) {
            transport.setHttpConnectionFactory(new GitConnections(http, url, failurePrefix));
            transport.setTimeout(TIMEOUT_SECONDS);
            transport.setPackConfig(Bundles.packConfig());
            transport.setPreemptiveBasicAuthentication(credential.username(), credential.password());
            return operation.run(transport);
        } catch (IOException | URISyntaxException | GitConnections.Aborted e) {
            // JGit wraps whatever is thrown during a push.
            throw Stream.iterate((Throwable) e, Objects::nonNull, Throwable::getCause)
                    .flatMap(cause -> cause instanceof GitConnections.Aborted aborted
                            ? Stream.of(aborted.failure())
                            : Stream.empty())
                    .findFirst()
                    .orElseGet(() -> TransientFailure.unlessUntrusted(failurePrefix, e));
        }
    }

    private static @Nullable ObjectId idOf(@Nullable Ref ref) {
        return ref == null ? null : ref.getObjectId();
    }
}
