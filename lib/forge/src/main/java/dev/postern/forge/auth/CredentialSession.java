package dev.postern.forge.auth;

import dev.postern.common.RunFailure;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.Unauthorized;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** The use of one credential. It is got when first needed, got once more if a server rejects it, and given back at the end. */
public final class CredentialSession implements AutoCloseable {
    /** Giving back is a courtesy, since the token expires anyway. */
    private static final Duration REVOKING = Duration.ofSeconds(5);

    public interface Step<T> {
        T run(Credential credential) throws RunFailure;
    }

    public interface Action {
        void run(Credential credential) throws RunFailure;
    }

    private final Retries.Step<Credential> obtain;
    private final Step<?> revoke;
    private final Retries retries;
    private final List<Credential> obtained = new CopyOnWriteArrayList<>();

    CredentialSession(Retries.Step<Credential> obtain, Step<?> revoke, Retries retries) {
        this.obtain = obtain;
        this.revoke = revoke;
        this.retries = retries;
    }

    /** Tries transient failures again, so the step must be safe to repeat. */
    public <T> T use(Step<T> step) throws RunFailure {
        return use(retries, step);
    }

    public void run(Action action) throws RunFailure {
        run(retries, action);
    }

    public void run(Retries patience, Action action) throws RunFailure {
        use(patience, credential -> {
            action.run(credential);
            return credential;
        });
    }

    private <T> T use(Retries patience, Step<T> step) throws RunFailure {
        Credential credential = current(patience);
        try {
            return patience.get(() -> step.run(credential));
        } catch (Unauthorized _) {
            Credential fresh = renew(patience);
            return patience.get(() -> step.run(fresh));
        }
    }

    private synchronized Credential current(Retries patience) throws RunFailure {
        return obtained.isEmpty() ? renew(patience) : obtained.getLast();
    }

    private Credential renew(Retries patience) throws RunFailure {
        Credential fresh = patience.get(obtain);
        obtained.add(fresh);
        return fresh;
    }

    /** A later use gets a new credential. */
    @Override
    public void close() {
        for (Credential credential : obtained) {
            try {
                retries.limitedTo(REVOKING).get(() -> revoke.run(credential));
            } catch (RunFailure e) {
                retries.onRetry().accept(e.explanation());
            }
        }
        obtained.clear();
    }
}
