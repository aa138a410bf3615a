package dev.postern.gateway.model;

import com.sun.net.httpserver.HttpExchange;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/**
 * A reply to the agent that is kept back until it is released, so that another attempt can still take its place. Writing
 * never fails, because a reply must be read to its end and counted even if the agent has disconnected.
 */
final class HeldReply extends OutputStream {
    /** OpenAI's first events repeat the instructions and the tools. */
    private static final int MAX_HELD_BYTES = 256 << 10;

    private final HttpExchange exchange;
    private final int status;
    private final ByteArrayOutputStream held = new ByteArrayOutputStream();
    private @Nullable OutputStream agent;

    HeldReply(HttpExchange exchange, int status) {
        this.exchange = exchange;
        this.status = status;
    }

    boolean isHeld() {
        return agent == null;
    }

    void release() {
        if (agent == null) {
            try {
                exchange.sendResponseHeaders(status, 0);
                agent = exchange.getResponseBody();
            } catch (IOException _) {
                agent = OutputStream.nullOutputStream();
            }
            write(held.toByteArray(), 0, held.size());
        }
    }

    @Override
    public void write(int one) {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        if (agent == null) {
            held.write(bytes, offset, length);
            if (held.size() > MAX_HELD_BYTES) {
                release();
            }
            return;
        }
        try {
            agent.write(bytes, offset, length);
            agent.flush();
        } catch (IOException _) {
            agent = OutputStream.nullOutputStream();
        }
    }
}
