package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.protocol.Event;
import dev.postern.protocol.Marker;
import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Only the supervisor's word on the line moves the courier. */
class LineTest extends ForgeFixture {
    @BeforeEach
    void fillTheOutbox() throws IOException {
        run.init();
        run.agent(COMMIT);
        run.bundle();
    }

    @Test
    void aFailedAgentIsSkipped() throws IOException {
        assertThat(run.courier(new Marker(3, "", run.bundle().commits(), null, false, 0))
                        .reason())
                .isEqualTo("the agent exited with code 3");
        assertThat(branches()).isEqualTo("main");
    }

    @Test
    void aDroppedLineIsSkippedAndNoSecondConnectionIsTaken() throws IOException {
        Event.Delivery event = run.courier(line -> {
            assertThatThrownBy(() -> new Socket(line.getInetAddress(), line.getPort()).close())
                    .isInstanceOf(ConnectException.class);
            line.close();
        });

        assertThat(event).isEqualTo(Event.Delivery.withoutMarker());
        assertThat(branches()).isEqualTo("main");
    }

    @Test
    void aSilentSupervisorMeetsTheBackstop() throws IOException {
        run.backstopSeconds = 1;

        assertFailedAndUntouched(run.courier(_ -> {}), "still silent after the deadline");
    }
}
