package dev.postern.gateway.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.fuzz.Fuzz;
import java.io.ByteArrayOutputStream;
import java.util.List;

public final class HttpTargets {
    private static final String KEY = "sk/sk/key1";

    private HttpTargets() {}

    /** The first byte is the size of the pieces in which the stream arrives. */
    @Fuzz(
            value = {"\3a sk/sk/key1 b sk\\/sk\\/key1 sk/sk", "zsk/sk/sk/key1"},
            heapMib = 64)
    public static void keyRedactor(byte[] input) {
        KeyRedactor redactor = new KeyRedactor(List.of(KEY));
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        for (int at = 0; at < input.length; ) {
            int length = Math.min(1 + Byte.toUnsignedInt(input[0]), input.length - at);
            output.writeBytes(redactor.next(input, at, length));
            at += length;
        }
        output.writeBytes(redactor.rest());
        assertThat(output.toString(ISO_8859_1))
                .doesNotContain(KEY)
                .isEqualTo(redactor.apply(new String(input, ISO_8859_1)));
    }
}
