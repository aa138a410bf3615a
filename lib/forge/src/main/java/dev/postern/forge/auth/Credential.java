package dev.postern.forge.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;

/**
 * A user name and a token or password, for git and for the forge's API.
 *
 * @param newUntil for a token that was just minted, until when some of the forge's servers may not know it
 */
public record Credential(String username, String password, Instant newUntil) {
    public Credential(String username, String password) {
        this(username, password, Instant.EPOCH);
    }
    /** Only printable ASCII can go into a header. The JDK would refuse anything else with a message that quotes the secret. */
    static Credential checked(String username, String password, String source) throws RunFailure {
        if (!password.matches("[ -~]+")) {
            throw new RunFailure(
                    source + " is not a token: it is empty, has several lines, or has characters that are not ASCII");
        }
        return new Credential(username, password);
    }

    Credential newFor(Duration time) {
        return new Credential(username, password, Instant.now().plus(time));
    }

    public boolean isNew() {
        return Instant.now().isBefore(newUntil);
    }

    /** Returns each form in which the secret can appear in output. */
    public List<String> maskedForms() {
        return List.of(password, encoded());
    }

    private String encoded() {
        return Base64.getEncoder().encodeToString((username + ":" + password).getBytes(UTF_8));
    }

    public String basic() {
        return "Basic " + encoded();
    }

    public String bearer() {
        return "Bearer " + password;
    }

    @Override
    public String toString() {
        return "Credential[" + username + "]";
    }
}
