package dev.postern.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class LocalSessionsTest {
    private Instant now = Instant.EPOCH;
    private final LocalSessions sessions = new LocalSessions(4000, () -> now);

    private Optional<Headers> open(String link) {
        return sessions.signIn(link.replaceFirst(".*key=(\\w+).*", "$1"))
                .map(cookie -> Headers.of("Cookie", "other=1; " + cookie.split(";")[0]));
    }

    @Test
    void aSessionExpiresAndThePrintedLinkStartsAnother() {
        Headers first = open(sessions.link("/runs")).orElseThrow();
        assertThat(sessions.isSignedIn(first)).isTrue();

        now = now.plus(Duration.ofHours(8));

        assertThat(sessions.isSignedIn(first)).isFalse();
        assertThat(open(sessions.link("/runs")).map(sessions::isSignedIn)).contains(true);
    }

    @Test
    void theLinkForTheBrowsersCommandLineWorksOnceAndAGuessNever() {
        String link = sessions.linkForOneUse("/runs");

        assertThat(open(link)).isPresent();
        assertThat(open(link)).isEmpty();
        String unused = sessions.linkForOneUse("/runs");
        now = now.plusSeconds(30);
        assertThat(open(unused)).isEmpty();
        assertThat(sessions.signIn("")).isEmpty();
        assertThat(sessions.isSignedIn(Headers.of("Cookie", "postern-4000=guess")))
                .isFalse();
    }

    @Test
    void anotherNameOrPortOfThisMachineIsAnotherSite() {
        assertThat(sessions.isForThisHost(Headers.of("Host", "127.0.0.1:4000"))).isTrue();
        assertThat(sessions.isForThisHost(Headers.of("Host", "evil.example:4000")))
                .isFalse();
        assertThat(sessions.isFromOwnPage(Headers.of("Origin", "http://127.0.0.1:4000")))
                .isTrue();
        assertThat(sessions.isFromOwnPage(Headers.of("Origin", "http://127.0.0.1:40001")))
                .isFalse();
        assertThat(sessions.isFromOwnPage(Headers.of())).isFalse();
    }
}
