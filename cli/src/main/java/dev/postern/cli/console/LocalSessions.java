package dev.postern.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Decides which browsers may act as the user. Other users of the machine, and any web page, can reach its port too. */
final class LocalSessions {
    static final String SIGN_IN = "/sign-in";

    private static final Duration LIFETIME = Duration.ofHours(8);
    private static final Duration TIME_TO_OPEN = Duration.ofSeconds(30);

    private final String host;
    private final String cookie;
    private final InstantSource clock;
    private final String key = newSecret();
    private final Map<String, Instant> keysForOneUse = new ConcurrentHashMap<>();
    private final Map<String, Instant> expiries = new ConcurrentHashMap<>();

    LocalSessions(int port, InstantSource clock) {
        this.host = "127.0.0.1:" + port;
        // A browser keeps one set of cookies for all ports.
        this.cookie = "postern-" + port;
        this.clock = clock;
    }

    String link(String page) {
        return linkWith(key, page);
    }

    /** Returns a link for the browser's command line. Other users of the machine can read that, so it works only once. */
    String linkForOneUse(String page) {
        String once = newSecret();
        keysForOneUse.put(once, clock.instant().plus(TIME_TO_OPEN));
        return linkWith(once, page);
    }

    private String linkWith(String secret, String page) {
        return "http://" + host + SIGN_IN + "?key=" + secret + "&next=" + page;
    }

    /** Returns the value of the header that sets the cookie; empty if the key is wrong. */
    Optional<String> signIn(String offered) {
        if (!MessageDigest.isEqual(key.getBytes(UTF_8), offered.getBytes(UTF_8))
                && !requireNonNullElse(keysForOneUse.remove(offered), Instant.MIN)
                        .isAfter(clock.instant())) {
            return Optional.empty();
        }
        String session = cookie + "=" + newSecret();
        expiries.put(session, clock.instant().plus(LIFETIME));
        return Optional.of(session + "; Path=/; HttpOnly; SameSite=Lax");
    }

    boolean isSignedIn(Headers request) {
        return Stream.of(requireNonNullElse(request.getFirst("Cookie"), "").split("; *"))
                .anyMatch(sent -> expiries.getOrDefault(sent, Instant.MIN).isAfter(clock.instant()));
    }

    /** Another site could otherwise point its own name at this machine, and so read the pages. */
    boolean isForThisHost(Headers request) {
        return host.equals(request.getFirst("Host"));
    }

    boolean isFromOwnPage(Headers request) {
        return ("http://" + host).equals(request.getFirst("Origin"));
    }

    private static String newSecret() {
        return UUID.randomUUID().toString().replace("-", "");
    }
}
