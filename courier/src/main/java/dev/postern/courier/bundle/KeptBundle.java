package dev.postern.courier.bundle;

import dev.postern.protocol.event.KeptWork;

/**
 * A git bundle of kept work, ready to be stored.
 *
 * @param bytes empty if nothing could be kept
 * @param isTrimmed whether files were left out to stay within the size limit
 */
@SuppressWarnings("ArrayRecordComponent")
record KeptBundle(byte[] bytes, KeptWork description, boolean isTrimmed) {}
