package dev.postern.gateway.http;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/** Holds the body of a request in a temporary file, because it is read more than once and may be larger than the heap. */
public final class RequestFiles {
    public static final String TOO_LARGE = "the request is past the limit of 32 MiB";

    /** The largest request that Anthropic accepts. */
    private static final long MAX_BYTES = 32 << 20;

    private RequestFiles() {}

    /** Closing the channel deletes the file. */
    public static FileChannel create() throws IOException {
        return FileChannel.open(
                Files.createTempFile("request", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
    }

    /** Copies the request's body into an empty file, and returns false if it is too large. */
    public static boolean receive(HttpExchange exchange, FileChannel file) throws IOException {
        return file.transferFrom(Channels.newChannel(exchange.getRequestBody()), 0, MAX_BYTES + 1) <= MAX_BYTES;
    }
}
