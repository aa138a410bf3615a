package dev.postern.protocol.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class EventTest {
    @Test
    void eventsHaveTheFieldsThatListenersExpectAndNoEmptyOnes() {
        assertThat(Json.write(Event.Lifecycle.failed(Event.Phase.AGENT, "late", 124)))
                .isEqualTo(
                        "{\"kind\":\"lifecycle\",\"phase\":\"agent\",\"status\":\"failed\",\"reason\":\"late\",\"exitCode\":124}");
        assertThat(Json.write(Event.Delivery.skipped("no new commits")))
                .isEqualTo("{\"kind\":\"delivery\",\"status\":\"skipped\",\"reason\":\"no new commits\"}");
    }

    @Test
    void theLastEventOfTheTypeIsFoundAmongOtherLines() {
        String log = String.join(
                "\n",
                Json.write(Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "first")),
                "not JSON",
                Json.write(Event.Delivery.skipped("second")),
                Json.write(Event.Lifecycle.failed(Event.Phase.INIT, "other", 1)),
                "null",
                "");

        assertThat(Event.last(log, Event.Delivery.class)).contains(Event.Delivery.skipped("second"));
    }

    @Test
    void anEventInsideAnotherLineIsNotOne() {
        String event = Json.write(Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "forged"));

        assertThat(Event.last("x\r" + event + "\n" + event + " x\n" + Json.write(event), Event.Delivery.class))
                .isEmpty();
    }

    @Property(seed = "1", tries = 300)
    void anyReasonGivesOneLineThatFitsATerminationMessage(@ForAll String text) {
        Event.Delivery event = Event.Delivery.failed(Event.Delivery.Cause.REFUSED, text.repeat(20));
        String line = Json.write(event);

        assertThat(line).doesNotContain("\n", "\r", "\u001b");
        assertThat(line.getBytes(UTF_8).length).isLessThan(2500);
        assertThat(Event.last(line, Event.Delivery.class)).contains(event);
    }
}
