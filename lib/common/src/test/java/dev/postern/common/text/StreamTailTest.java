package dev.postern.common.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class StreamTailTest {
    @Property(seed = "5", tries = 1000)
    void keepsAsManyWholeLinesAsFit(
            @ForAll @net.jqwik.api.constraints.Chars({'a', 'é', '\n'}) String log,
            @ForAll @net.jqwik.api.constraints.IntRange(min = 0, max = 20) int limit)
            throws IOException {
        String expected = log;
        while (expected.getBytes(UTF_8).length > limit) {
            expected = expected.replaceFirst("[^\n]*\n?", "");
        }

        assertThat(StreamTail.of(new ByteArrayInputStream(log.getBytes(UTF_8)), limit))
                .isEqualTo(expected);
    }
}
