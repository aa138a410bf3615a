package dev.postern.gateway.http;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** A reply on its way to the agent: what is read from it is passed on, without the keys. */
public final class TeeStream extends InputStream {
    private final InputStream reply;
    private final OutputStream agent;
    private final KeyRedactor redactor;
    private boolean hasEnded;
    private long bytes;

    public TeeStream(InputStream reply, OutputStream agent, KeyRedactor redactor) {
        this.reply = reply;
        this.agent = agent;
        this.redactor = redactor;
    }

    public long bytes() {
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
        if (!hasEnded) {
            hasEnded = count < 0;
            agent.write(hasEnded ? redactor.rest() : redactor.next(into, offset, count));
        }
        return count;
    }
}
