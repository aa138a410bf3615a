package dev.postern.archive.console.access;

import static java.util.Objects.requireNonNullElse;

import dev.postern.archive.store.RunScope;
import dev.postern.archive.store.SessionStore;
import dev.postern.common.RunFailure;
import dev.postern.common.net.Urls;
import dev.postern.forge.ForgeUser;
import dev.postern.forge.http.Unauthorized;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.HttpStatus;
import io.javalin.http.UnauthorizedResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** Lets people sign in with the forge, and keeps asking it which repositories they can write to. */
public final class ForgeSignIn {
    public static final String START = "/auth/sign-in";
    public static final String CALLBACK = "/auth/callback";
    public static final String SIGN_OUT = "/auth/sign-out";

    private static final String SESSION_COOKIE = "postern-session";
    private static final String ATTEMPT_COOKIE = "postern-sign-in";
    private static final Duration ATTEMPT_TIME = Duration.ofMinutes(10);
    private static final Duration RECHECK = Duration.ofMinutes(2);
    private static final Duration RETRY = Duration.ofSeconds(30);

    private final SignInSettings settings;
    private final SessionStore sessions;
    private final InstantSource clock;
    private final ForgeOAuth forge;
    private final SealedCookies cookies;

    /** When the forge was last asked for each session, so that the session's other requests neither wait for the answer nor repeat a failure. */
    private final Map<String, Instant> lastAttempts = new ConcurrentHashMap<>();

    private record Session(String id, String login, String token) {}

    public ForgeSignIn(SignInSettings settings, SessionStore sessions, InstantSource clock) throws RunFailure {
        this.settings = settings;
        this.sessions = sessions;
        this.clock = clock;
        this.forge = new ForgeOAuth(settings);
        this.cookies = new SealedCookies(settings);
    }

    public String forgeName() {
        return forge.forgeName();
    }

    public void start(Context request) {
        ForgeOAuth.Attempt attempt = ForgeOAuth.Attempt.toReach(Urls.localPathOrRoot(request.queryParam("next")));
        cookies.write(request, ATTEMPT_COOKIE, attempt, ATTEMPT_TIME);
        request.redirect(forge.authorizationUrl(attempt).toString());
    }

    public void complete(Context request) throws RunFailure {
        ForgeOAuth.Attempt attempt = cookies.read(request, ATTEMPT_COOKIE, ForgeOAuth.Attempt.class)
                .filter(own -> own.state().equals(request.queryParam("state")))
                .orElseThrow(() ->
                        new UnauthorizedResponse("This sign-in was not started in this browser, or took too long."));
        cookies.remove(request, ATTEMPT_COOKIE);
        String code = requireNonNullElse(request.queryParam("code"), "");
        if (code.isBlank()) {
            throw new UnauthorizedResponse("The sign-in was not authorized at " + forgeName() + ".");
        }
        ForgeOAuth.Token token = forge.redeem(code, attempt);
        ForgeUser user = forge.userOf(token.value());
        Duration limit = Duration.ofMinutes(settings.sessionMinutes());
        Duration lifetime = token.lifetime().isZero() ? limit : Collections.min(List.of(limit, token.lifetime()));
        Session session = new Session(UUID.randomUUID().toString(), user.login(), token.value());
        sessions.create(session.id(), clock.instant().plus(lifetime), user.writableRepos());
        cookies.write(request, SESSION_COOKIE, session, lifetime);
        request.redirect(attempt.returnTo());
    }

    public void signOut(Context request) {
        if (!settings.consoleUrl()
                .toString()
                .replaceFirst(":(80|443)$", "")
                .equalsIgnoreCase(request.header("Origin"))) {
            throw new ForbiddenResponse("This form was sent from another site.");
        }
        cookies.read(request, SESSION_COOKIE, Session.class).ifPresent(session -> sessions.end(session.id()));
        cookies.remove(request, SESSION_COOKIE);
        request.redirect("/", HttpStatus.SEE_OTHER);
    }

    /** @throws RunFailure if the forge is due to be asked, and does not answer */
    public Optional<Viewer> viewerOf(Context request) throws RunFailure {
        Session session = cookies.read(request, SESSION_COOKIE, Session.class).orElse(null);
        return session != null && isCurrent(session)
                ? Optional.of(new Viewer.OfForge(
                        session.login(), RunScope.ofSession(sessions.database(), session.id(), settings.apiUrl())))
                : Optional.empty();
    }

    private boolean isCurrent(Session session) throws RunFailure {
        Instant now = clock.instant();
        Instant checked = sessions.checkedAt(session.id()).orElse(null);
        if (checked == null || checked.plus(RECHECK).isAfter(now)) {
            return checked != null;
        }
        lastAttempts.values().removeIf(attempt -> attempt.plus(RETRY).isBefore(now));
        if (lastAttempts.putIfAbsent(session.id(), now) != null) {
            if (checked.plus(RECHECK.multipliedBy(2)).isBefore(now)) {
                throw new RunFailure(
                        forgeName() + " has not yet said which repositories you can write to. Try again in a moment");
            }
            return true;
        }
        try {
            sessions.update(session.id(), forge.userOf(session.token()).writableRepos());
            return true;
        } catch (Unauthorized _) {
            sessions.end(session.id());
            return false;
        }
    }
}
