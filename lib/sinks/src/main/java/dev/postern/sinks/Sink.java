package dev.postern.sinks;

import dev.postern.common.RunFailure;
import java.io.IOException;

/** One place that takes events. */
interface Sink {
    /** For the log, so it holds nothing that may be a credential. */
    String name();

    /**
     * @throws IOException if it is worth trying again
     * @throws RunFailure if it is not
     */
    void send(byte[] event) throws IOException, RunFailure;
}
