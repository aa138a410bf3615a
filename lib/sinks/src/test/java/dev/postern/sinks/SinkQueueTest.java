package dev.postern.sinks;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class SinkQueueTest {
    @Test
    void anUncheckedFailureLosesOneEventAndIsNamed() throws InterruptedException {
        List<Integer> sentLengths = new CopyOnWriteArrayList<>();
        SinkQueue queue = SinkQueue.start(new Sink() {
            @Override
            public String name() {
                return "picky";
            }

            @Override
            public void send(byte[] event) {
                if (event.length == 0) {
                    throw new IllegalArgumentException("the event is empty");
                }
                sentLengths.add(event.length);
            }
        });

        queue.add(new byte[0], true);
        queue.add(new byte[1], true);
        queue.awaitEmpty(Instant.now().plusSeconds(30));

        assertThat(sentLengths).containsExactly(1);
        assertThat(queue.abandon()).contains("the sink picky missed 1 of this container's events: the event is empty");
    }
}
