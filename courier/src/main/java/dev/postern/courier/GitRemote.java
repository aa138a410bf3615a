package dev.postern.courier;

import static java.util.Objects.requireNonNullElse;

import dev.postern.forge.Credential;
import dev.postern.protocol.Branches;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.lib.StoredConfig;
import org.eclipse.jgit.transport.FetchConnection;
import org.eclipse.jgit.transport.PushResult;
import org.eclipse.jgit.transport.RefSpec;
import org.eclipse.jgit.transport.RemoteRefUpdate;
import org.eclipse.jgit.transport.Transport;
import org.eclipse.jgit.transport.TransportHttp;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.UsernamePasswordCredentialsProvider;
import org.jspecify.annotations.Nullable;

/** The delivered repository, over git's own protocol. */
final class GitRemote {
    private static final int TIMEOUT_SECONDS = 60;

    private final Repository repository;
    private final URI url;
    private final Credential credential;

    /** Each is null if the remote has no such branch. */
    record Tips(
            @Nullable ObjectId head,
            @Nullable ObjectId base,
            @Nullable String defaultBranch) {}

    GitRemote(Repository repository, URI url, Credential credential) throws IOException {
        this.repository = repository;
        this.url = url;
        this.credential = credential;
        StoredConfig config = repository.getConfig();
        // JGit would send the credential on to whichever host a redirect names.
        config.setBoolean("http", null, "followRedirects", false);
        config.setInt("gc", null, "auto", 0);
        config.save();
    }

    Tips tips(Branches branches) throws RunFailure {
        String head = Constants.R_HEADS + branches.head();
        String base = Constants.R_HEADS + branches.base();
        try (Transport transport = open();
                FetchConnection connection =
                        transport.openFetch(List.of(new RefSpec(head), new RefSpec(base)), Constants.HEAD)) {
            Ref remoteHead = connection.getRef(Constants.HEAD);
            return new Tips(
                    idOf(connection.getRef(head)),
                    idOf(connection.getRef(base)),
                    remoteHead == null
                            ? null
                            : Repository.shortenRefName(remoteHead.getTarget().getName()));
        } catch (IOException | URISyntaxException e) {
            throw new RunFailure("could not list the branches", e);
        }
    }

    /** Never by force, and only if the branch is still where {@code tips} saw it. */
    void push(ObjectId commit, Branches branches, Tips tips) throws RunFailure {
        String ref = Constants.R_HEADS + branches.head();
        try (Transport transport = open()) {
            catchUp(transport, branches.base(), tips.base());
            RemoteRefUpdate update = new RemoteRefUpdate(
                    repository, commit.name(), ref, false, null, requireNonNullElse(tips.head(), ObjectId.zeroId()));
            PushResult result = transport.push(NullProgressMonitor.INSTANCE, List.of(update));
            switch (update.getStatus()) {
                case OK, UP_TO_DATE -> {}
                case REJECTED_NONFASTFORWARD, REJECTED_REMOTE_CHANGED ->
                    throw new RunFailure("the branch " + branches.head()
                            + " has moved on: it holds commits that this run did not start from");
                default ->
                    throw new RunFailure("the push was rejected: "
                            + requireNonNullElse(
                                    update.getMessage(), update.getStatus().name()) + " " + result.getMessages());
            }
        } catch (IOException | URISyntaxException e) {
            throw new RunFailure("the push failed", e);
        }
    }

    /** A push leaves out only what it can reach from tips that both sides have, so an unknown tip costs the whole history. */
    private void catchUp(Transport transport, String base, @Nullable ObjectId tip) throws IOException {
        if (tip != null && !repository.getObjectDatabase().has(tip)) {
            transport.fetch(NullProgressMonitor.INSTANCE, List.of(new RefSpec(Constants.R_HEADS + base)));
        }
    }

    private Transport open() throws IOException, URISyntaxException {
        TransportHttp transport = (TransportHttp) Transport.open(repository, new URIish(url.toString()));
        transport.setTimeout(TIMEOUT_SECONDS);
        transport.setPreemptiveBasicAuthentication(credential.username(), credential.password());
        transport.setCredentialsProvider(
                new UsernamePasswordCredentialsProvider(credential.username(), credential.password()));
        return transport;
    }

    private static @Nullable ObjectId idOf(@Nullable Ref ref) {
        return ref == null ? null : ref.getObjectId();
    }
}
