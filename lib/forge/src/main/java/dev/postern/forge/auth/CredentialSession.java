package dev.postern.forge.auth;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.Denied;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.Unauthorized;
import java.time.Duration;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The use of one credential. It is obtained on first use, replaced if a server rejects it, and revoked on closing.
 * Several threads may use a session at once.
 */
public final class CredentialSession implements AutoCloseable {
    /** How many of its credentials a session remembers. A long-lived session needs a new one whenever a token expires. */
    static final int MAX_REMEMBERED = 4;

    /** Revoking is not worth a longer wait, since the token expires anyway. */
    private static final Duration REVOKE_TIMEOUT = Duration.ofSeconds(5);

    public interface Step<T> {
        T run(Credential credential) throws RunFailure;
    }

    public interface Action {
        void run(Credential credential) throws RunFailure;
    }

    public interface Task {
        void run() throws RunFailure;
    }

    private final Retries.Step<Credential> obtain;
    private final Action revoke;
    private final Retries retries;
    private final UnaryOperator<String> withAdvice;

    /** Held while a credential is obtained, so that threads which need one at the same time share it. */
    private final Object obtaining = new Object();

    /** The current credential is the last. A rejected one must still be revoked, because a forge may reject a new token for a few seconds. */
    private final Deque<Credential> unrevoked = new ConcurrentLinkedDeque<>();

    private volatile @Nullable Credential lastAccepted;

    /** @param withAdvice adds what to change to the message about a credential that was rejected twice */
    CredentialSession(
            Retries.Step<Credential> obtain, Action revoke, Retries retries, UnaryOperator<String> withAdvice) {
        this.obtain = obtain;
        this.revoke = revoke;
        this.retries = retries;
        this.withAdvice = withAdvice;
    }

    /** Retries transient failures, so the step must be safe to repeat. */
    public <T> T use(Step<T> step) throws RunFailure {
        return use(retries, step);
    }

    public void run(Action action) throws RunFailure {
        run(retries, action);
    }

    public void run(Retries stepRetries, Action action) throws RunFailure {
        use(stepRetries, credential -> {
            action.run(credential);
            return credential;
        });
    }

    private <T> T use(Retries stepRetries, Step<T> step) throws RunFailure {
        Credential credential = credentialOtherThan(null, stepRetries);
        try {
            return attempt(credential, stepRetries, step);
        } catch (Unauthorized _) {
            Credential replacement = credentialOtherThan(credential, stepRetries);
            try {
                return attempt(replacement, stepRetries, step);
            } catch (Unauthorized e) {
                throw new Unauthorized(withAdvice.apply(e.explanation()));
            }
        }
    }

    /** A new token that is refused is tried again, because minting another would only start the wait again. */
    private <T> T attempt(Credential credential, Retries stepRetries, Step<T> step) throws RunFailure {
        T result = stepRetries
                .until(credential.newUntil())
                .get(
                        failure -> failure instanceof Denied
                                || (failure instanceof Unauthorized && !credential.equals(lastAccepted)),
                        () -> stepRetries.get(() -> step.run(credential)));
        lastAccepted = credential;
        return result;
    }

    /** For a task that uses this session for many requests, and judges their answers itself. It must be safe to repeat. */
    public void runWhileTokenIsNew(Task task) throws RunFailure {
        retries.until(credentialOtherThan(null, retries).newUntil()).get(Denied.class::isInstance, () -> {
            task.run();
            return true;
        });
    }

    /** Returns the current credential, or obtains one if there is none or if it is the rejected one. */
    private Credential credentialOtherThan(@Nullable Credential rejected, Retries stepRetries) throws RunFailure {
        synchronized (obtaining) {
            Credential current = unrevoked.peekLast();
            if (current != null && !current.equals(rejected)) {
                return current;
            }
            Credential obtained = stepRetries.get(obtain);
            unrevoked.addLast(obtained);
            revokeAllButLatest(MAX_REMEMBERED);
            return obtained;
        }
    }

    /** A later use obtains a new credential. */
    @Override
    public void close() {
        revokeAllButLatest(0);
    }

    private void revokeAllButLatest(int kept) {
        while (unrevoked.size() > kept) {
            // Another thread may have taken the last one meanwhile.
            Optional.ofNullable(unrevoked.pollFirst()).ifPresent(this::tryToRevoke);
        }
    }

    private void tryToRevoke(Credential credential) {
        try {
            retries.limitedTo(REVOKE_TIMEOUT).get(() -> {
                revoke.run(credential);
                return credential;
            });
        } catch (RunFailure e) {
            retries.onRetry().accept(e.explanation());
        }
    }
}
