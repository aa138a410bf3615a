package dev.postern.gateway.model;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/**
 * A reply on its way to the agent: what is read from it is passed on at once. It can be read to its end even when the
 * agent has disconnected, since the provider still charges for it and its token counts come last.
 */
final class TeeStream extends InputStream {
    private final InputStream reply;
    private final OutputStream agent;
    private final KeyRedactor redactor;
    private boolean agentConnected = true;
    private long bytes;

    TeeStream(InputStream reply, OutputStream agent, KeyRedactor redactor) {
        this.reply = reply;
        this.agent = agent;
        this.redactor = redactor;
    }

    long bytes() {
        return bytes;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        int count = reply.read(into, offset, length);
        bytes += Math.max(0, count);
        if (agentConnected) {
            try {
                agent.write(count < 0 ? redactor.rest() : redactor.next(into, offset, count));
                agent.flush();
                agentConnected = count >= 0;
            } catch (IOException _) {
                agentConnected = false;
            }
        }
        return count;
    }
}
