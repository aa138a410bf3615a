package dev.postern.courier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.postern.protocol.event.AgentReply;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.message.AgentResult;
import dev.postern.protocol.message.CourierMessage;
import dev.postern.protocol.message.FoundWork;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The courier acts only on the supervisor's messages, whatever the outbox contains. */
class ControlChannelTest extends CourierFixture {
    @BeforeEach
    void fillTheOutbox() throws IOException {
        run.init();
        run.agent(COMMIT);
        run.bundle();
    }

    @Test
    void deliveryIsSkippedIfTheAgentFailed() throws IOException {
        run.exitCode = 3;

        assertThat(run.courier(run.bundle()).reason()).isEqualTo("the agent exited with code 3");
        assertThat(branches()).isEqualTo("main");
    }

    @Test
    void aDroppedConnectionSkipsDeliveryAndNoSecondConnectionIsAccepted() throws IOException {
        Event.Delivery event = run.courier(channel -> {
            assertThatThrownBy(() -> new Socket(channel.getInetAddress(), channel.getPort()).close())
                    .isInstanceOf(ConnectException.class);
            channel.close();
        });

        assertThat(event).isEqualTo(Event.Delivery.withoutAgentResult());
        assertThat(branches()).isEqualTo("main");
    }

    @Test
    void aCheckpointWithNoResultIsKeptAndNeverDelivered() throws IOException {
        CourierMessage first = new CourierMessage.Checkpoint(run.bundle().work(), false);
        run.agent("put b.txt two; commit");
        Event.Delivery event =
                run.courier(first, new CourierMessage.Checkpoint(run.bundle().work(), false));

        assertThat(event.status()).isEqualTo(Event.Delivery.Outcome.SKIPPED);
        assertThat(branches()).isEqualTo("main");
        assertThat(event.kept().reason()).contains("last checkpoint");
        assertThat(newRun().redeliver(run, event.kept()).change().commit()).isEqualTo(run.agent("git rev-parse HEAD"));
    }

    @Test
    void aCheckpointIsLoggedAtOnceAndStaysKeptIfTheNextBundleIsBad() throws IOException {
        FoundWork good = run.bundle().work();
        Event.Delivery event = run.courier(channel -> {
            CourierRun.send(channel, new CourierMessage.Checkpoint(good, false));
            await().until(() -> run.kept(KeptFile.BUNDLE).isPresent());
            CourierRun.send(channel, run.resultFor("f".repeat(40)));
        });

        assertFailedAndUntouched(event, "the bundle is missing");
        assertThat(event.kept().commit()).isEqualTo(good.commits().tip());
    }

    @Test
    void aCheckpointCountsAsTrimmedIfNoneOfTheLaterWorkFits() throws IOException {
        FoundWork small = run.bundle().work();
        run.exitCode = 1;
        Event.Delivery event = run.courier(channel -> {
            CourierRun.send(channel, new CourierMessage.Checkpoint(small, false));
            await().until(() -> run.kept(KeptFile.BUNDLE).isPresent());
            run.agent(
                    "for i in $(seq 20); do put b.txt $i; git add -A; head -c 45000 /dev/urandom | base64 | git commit -qF -; done");
            CourierRun.send(channel, run.bundle());
        });

        assertThat(event.kept().commit()).isEqualTo(small.commits().tip());
        assertThat(event.kept().trimmed()).isTrue();
    }

    @Test
    void aCheckpointIsSearchedForCredentials() throws IOException {
        run.addRunSecret("key", "very-secret-value");
        run.agent("put b.txt very-secret-value; commit");
        KeptWork kept = run.courier(new CourierMessage.Checkpoint(run.bundle().work(), false))
                .kept();

        assertThat(inKeptWork("git show " + kept.commit() + ":b.txt")).isEqualTo("REDACTED");
    }

    @Test
    void theCourierTimesOutIfTheSupervisorSendsNothing() throws IOException {
        run.resultTimeoutSeconds = 1;

        assertFailedAndUntouched(run.courier(_ -> {}), "sent no result, even after the run's deadline");
    }

    @Test
    void theLastCheckpointIsReportedAsKeptIfTheSupervisorFallsSilent() throws IOException {
        run.resultTimeoutSeconds = 1;
        FoundWork work = run.bundle().work();

        Event.Delivery event =
                run.courier(channel -> CourierRun.send(channel, new CourierMessage.Checkpoint(work, false)));

        assertFailedAndUntouched(event, "sent no result");
        assertThat(event.kept().commit()).isEqualTo(work.commits().tip());
    }

    @Test
    void theLargestResultArrivesEvenIfJsonEscapesAllOfIt() throws IOException {
        String escaped = "\u0001".repeat(16_000);
        run.exitCode = 3;
        run.summary = "\u0001".repeat(AgentResult.MAX_SUMMARY_CHARS);
        run.agentReply = new AgentReply(
                escaped,
                escaped,
                IntStream.rangeClosed(1, AgentReply.MAX_ANSWERS)
                        .boxed()
                        .collect(Collectors.toMap(String::valueOf, _ -> escaped.substring(0, 4000))));

        assertThat(run.courier(run.bundle()).reason()).isEqualTo("the agent exited with code 3");
    }
}
