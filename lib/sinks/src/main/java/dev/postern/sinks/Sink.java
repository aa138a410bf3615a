package dev.postern.sinks;

import dev.postern.common.RunFailure;
import java.io.IOException;

/** A destination for events. */
interface Sink {
    /** The name appears in the log, so it must hold nothing that may be a credential. */
    String name();

    /**
     * @throws IOException if it is worth trying again
     * @throws RunFailure if it is not
     */
    void send(byte[] event) throws IOException, RunFailure;
}
