package dev.postern.courier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.protocol.event.CheckResult;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HoldTest extends CourierFixture {

    @BeforeEach
    void hold() {
        run.hold = true;
    }

    private Event.Delivery publish(Event.Delivery held) throws IOException {
        CourierRun original = run;
        run = newRun();
        return run.redeliver(original, held.kept());
    }

    @Test
    void heldWorkIsVerifiedAndKeptWithoutATokenThatCanWrite() throws IOException {
        run.useApp();
        run.verifyWith("test -f a.txt", false);

        Event.Delivery held = run.rounds(COMMIT);

        assertThat(held.status()).isEqualTo(Event.Delivery.Outcome.HELD);
        assertThat(held.checks()).map(CheckResult::passed).containsExactly(true);
        assertThat(branches()).isEqualTo("main");
        assertThat(github.apps().grants())
                .noneMatch(grant -> grant.permissions().containsValue("write"));

        assertThat(publish(held).url()).isNotNull();
        assertThat(onOrigin("git rev-parse agent/run")).isEqualTo(held.kept().commit());
    }

    @Test
    void editsThatWereNotCheckedAreKeptApartAndNotPublished() throws IOException {
        Event.Delivery held = run.supervise(COMMIT + "; echo unchecked > b.txt");

        assertThat(held.kept().commit()).isEqualTo(held.change().commit());
        assertThat(inKeptWork(changes(held.kept().others().getFirst().commit())))
                .contains("b.txt");
        publish(held);
        assertThat(onOrigin(changes("agent/run"))).isEqualTo("A a.txt");
    }

    @Test
    void editsThatTheRecipeCommitsAreHeldWithTheCommits() throws IOException {
        run.commitChanges = true;

        publish(run.supervise(COMMIT + "; echo checked > b.txt"));

        assertThat(onOrigin(changes("agent/run"))).isEqualTo("A a.txt A b.txt");
    }

    @Test
    void workThatFailsItsChecksIsNotHeld() throws IOException {
        run.verifyWith("false", false);

        assertFailedAndUntouched(run.rounds(COMMIT), "the check test");
    }

    @Test
    void workThatIsTooLargeToKeepWholeFails() throws IOException {
        assertFailedAndUntouched(
                run.supervise(COMMIT + "; head -c 900000 /dev/urandom > large; git add -A; git commit -qm Large"),
                "could not be held");
    }
}
