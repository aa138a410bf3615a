package dev.postern.courier.bundle;

import dev.postern.protocol.event.KeptWork;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A git bundle of kept work, ready to be stored.
 *
 * @param bytes empty if nothing could be kept
 * @param whole null unless files were left out of the bytes, and the archive has room for all of the work
 */
@SuppressWarnings("ArrayRecordComponent")
record KeptBundle(
        byte[] bytes, KeptWork description, @Nullable Whole whole) {

    /** The same work with nothing left out, for the archive. */
    record Whole(Path file, KeptWork description) {}

    /** Whether the best copy is the work as the agent submitted it. */
    boolean isUnchanged() {
        return (whole == null ? description : whole.description()).reason() == null;
    }
}
