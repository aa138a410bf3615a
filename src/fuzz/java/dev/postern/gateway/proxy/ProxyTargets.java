package dev.postern.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.hosts.Destination;
import dev.postern.fuzz.Fuzz;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

public final class ProxyTargets {
    private ProxyTargets() {}

    @Fuzz(
            value = {
                "CONNECT example.com:443 HTTP/1.1\r\nHost: example.com\r\nProxy-Connection: x\r\nAccept: */*\r\n\r\n"
            },
            heapMib = 64)
    public static void httpHead(InputStream input) throws IOException {
        HttpHead head = HttpHead.read(input);
        Destination.parse(head.word(1), 80);
        assertThat(head.forwarded("GET / HTTP/1.1").headers())
                .noneMatch(header -> header.contains("\r") || header.contains("\n"))
                .noneMatch(header -> header.regionMatches(true, 0, "host:", 0, 5));
    }

    @Fuzz(
            value = "\26\3\1\0\75\1\0\0\71\3\3" + "0123456789abcdef0123456789abcdef"
                    + "\0\0\2\23\1\1\0\0\16\0\0\0\12\0\10\0\0\5a.com",
            heapMib = 64)
    public static void clientHello(byte[] input) throws IOException {
        ClientHello hello = ClientHello.read(new ByteArrayInputStream(input));
        hello.isFor(new Destination("a.com", 443));
        assertThat(hello.records()).isEqualTo(Arrays.copyOf(input, hello.records().length));
    }
}
