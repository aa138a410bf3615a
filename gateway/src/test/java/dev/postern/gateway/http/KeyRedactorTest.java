package dev.postern.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class KeyRedactorTest {
    private static final String KEY = "made-up-key/0123456789";

    @Test
    void aKeyIsRedactedWhereverAChunkEnds() {
        byte[] text = ("mama" + KEY + "!").getBytes(UTF_8);
        for (int cut = 0; cut <= text.length; cut++) {
            KeyRedactor redactor = new KeyRedactor(List.of(KEY));

            assertThat(new String(redactor.next(text, 0, cut), UTF_8)
                            + new String(redactor.next(text, cut, text.length - cut), UTF_8))
                    .isEqualTo("mama***!");
        }
    }
}
