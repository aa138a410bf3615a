package dev.postern.gateway.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class HttpHeadTest {
    /** A regular expression takes the byte 0x85 for the end of a line. */
    @Test
    void theClientsOwnHostIsDroppedWhateverBytesItHas() throws IOException {
        String request = "GET / HTTP/1.1\r\nHost: other.example:\205\r\nUpgrade: h2c,\205\r\nAccept: \205\r\n\r\n";

        HttpHead head = HttpHead.read(new ByteArrayInputStream(request.getBytes(ISO_8859_1)));

        assertThat(head.forwarded("GET / HTTP/1.1", "Host: allowed.example").headers())
                .containsExactly("Host: allowed.example", "Accept: \205", "Connection: close");
    }
}
