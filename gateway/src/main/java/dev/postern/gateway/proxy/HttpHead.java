package dev.postern.gateway.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The first line and the header lines of a request or a response. */
record HttpHead(String firstLine, List<String> headers) {
    private static final int MAX_BYTES = 16 << 10;
    private static final int MAX_LINES = 100;

    /** These concern one connection, or name the host, which the proxy does by itself. */
    private static final Pattern OWN_HEADERS =
            Pattern.compile("(?is)(host|connection|keep-alive|upgrade|proxy-[\\w-]+):.*");

    private static final Pattern HEADER = Pattern.compile("[!-9;-~]+:[^\\r\\x00]*");

    /** Reads no byte beyond the head. */
    static HttpHead read(InputStream in) throws IOException {
        List<String> lines = new ArrayList<>();
        StringBuilder line = new StringBuilder();
        for (int bytes = 0; bytes < MAX_BYTES && lines.size() <= MAX_LINES; bytes++) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException("the connection closed");
            }
            if (next != '\n') {
                line.append((char) next);
                continue;
            }
            String text = line.toString().strip();
            if (text.isEmpty() && !lines.isEmpty()) {
                return new HttpHead(lines.getFirst(), lines.subList(1, lines.size()));
            }
            if (!lines.isEmpty() && !HEADER.matcher(text).matches()) {
                throw new ProtocolException("a header is malformed");
            }
            lines.add(text);
            line.setLength(0);
        }
        throw new ProtocolException("the headers are past the limit of 16 KiB or 100 lines");
    }

    /** Returns a word of the first line; empty if it has none at this index. */
    String word(int index) {
        String[] words = firstLine.split(" ");
        return index < words.length ? words[index] : "";
    }

    /** Returns the head to pass on. It closes the connection, since a client may use that for another host next. */
    HttpHead forwarded(String line, String... added) {
        return new HttpHead(
                line,
                Stream.of(
                                Stream.of(added),
                                headers.stream()
                                        .filter(header ->
                                                !OWN_HEADERS.matcher(header).matches()),
                                Stream.of("Connection: close"))
                        .flatMap(part -> part)
                        .toList());
    }

    void writeTo(SocketChannel channel) throws IOException {
        String text = Stream.concat(Stream.of(firstLine), headers.stream())
                .collect(Collectors.joining("\r\n", "", "\r\n\r\n"));
        Relay.write(ISO_8859_1.encode(text), channel);
    }
}
