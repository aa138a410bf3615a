package dev.postern.client.repos;

import static java.util.stream.Collectors.groupingBy;

import dev.postern.client.ForgeAccess;
import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.forge.RepoDirectory;
import dev.postern.forge.RepoDirectory.IssueActivity;
import dev.postern.forge.RepoDirectory.PullRequestRef;
import dev.postern.forge.RepoDirectory.PullRequestStatus;
import dev.postern.forge.auth.CredentialSession;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.TransientFailure;
import dev.postern.forge.http.Unauthorized;
import dev.postern.forge.registry.Forges;
import dev.postern.planner.run.ForgeTarget;
import dev.postern.protocol.remote.RepoName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks a forge about many repositories, with one credential for each owner. Closing it revokes an App's tokens. It is for one thread at a time. */
public final class RepoDirectories implements AutoCloseable {

    private final ForgeAccess forges;
    private final String namespace;
    private final ForgeTarget recipe;
    private final TokenPermissions permissions;
    private final SecretMasker masker = new SecretMasker();
    private final Map<String, Connection> byOwner = new HashMap<>();

    private record Connection(RepoDirectory directory, CredentialSession session) {}

    interface Question<T> {
        T ask(RepoDirectory directory) throws RunFailure;
    }

    private interface BatchQuestion<K, V> {
        Map<K, V> ask(RepoDirectory directory, List<K> ofOwner) throws RunFailure;
    }

    /** @param recipe gives the server and the credential */
    public RepoDirectories(ForgeAccess forges, String namespace, ForgeTarget recipe, TokenPermissions permissions) {
        this.forges = forges;
        this.namespace = namespace;
        this.recipe = recipe;
        this.permissions = permissions;
    }

    /** Whether a failure would be the same for any other owner or repository. */
    static boolean concernsAll(RunFailure failure) {
        return failure instanceof TransientFailure
                || failure instanceof Unauthorized
                || Thread.currentThread().isInterrupted();
    }

    /** See {@link RepoDirectory#statusOf}. */
    public Map<PullRequestRef, PullRequestStatus> statusOf(List<PullRequestRef> pullRequests) throws RunFailure {
        return askEachOwner(pullRequests, PullRequestRef::repo, RepoDirectory::statusOf);
    }

    /** See {@link RepoDirectory#issueActivity}. */
    public Map<RepoName, IssueActivity> issueActivity(List<RepoName> repos, String label, @Nullable Instant since)
            throws RunFailure {
        return askEachOwner(
                repos, repo -> repo, (directory, ofOwner) -> directory.issueActivity(ofOwner, label, since));
    }

    /** An owner that refuses the credential is left out, unless they all do. */
    private <K, V> Map<K, V> askEachOwner(List<K> items, Function<K, RepoName> repoOf, BatchQuestion<K, V> question)
            throws RunFailure {
        Map<String, List<K>> grouped =
                items.stream().collect(groupingBy(item -> repoOf.apply(item).owner()));
        Map<K, V> answers = new HashMap<>();
        int refusals = 0;
        for (Map.Entry<String, List<K>> owner : grouped.entrySet()) {
            try {
                answers.putAll(ask(owner.getKey(), directory -> question.ask(directory, owner.getValue())));
            } catch (RunFailure e) {
                if (concernsAll(e) || ++refusals == grouped.size()) {
                    throw e;
                }
            }
        }
        return answers;
    }

    /** Masks any credential that the server repeats in an error, and keeps the type of the failure. */
    <T> T ask(String owner, Question<T> question) throws RunFailure {
        Connection connection = connectionTo(owner);
        try {
            return question.ask(connection.directory());
        } catch (TransientFailure e) {
            throw new TransientFailure(masker.apply(e.explanation()), e.retryAfter());
        } catch (RunFailure e) {
            // The next call reads the Secret again, where someone may have replaced the token.
            connection.session().close();
            String message = masker.apply(e.explanation());
            throw e instanceof Unauthorized ? new Unauthorized(message) : new RunFailure(message);
        }
    }

    private Connection connectionTo(String owner) throws RunFailure {
        String key = owner.toLowerCase(Locale.ROOT);
        Connection connection = byOwner.get(key);
        if (connection == null) {
            ForgeTarget all = recipe.withRepo(RepoName.allOf(owner));
            CredentialSession session =
                    forges.credentials(namespace, masker).openSession(all.credential(), all.repo(), permissions);
            connection = new Connection(Forges.directory(forges.http(), all.forge(), session), session);
            byOwner.put(key, connection);
        }
        return connection;
    }

    @Override
    public void close() {
        byOwner.values().forEach(connection -> connection.session().close());
    }
}
