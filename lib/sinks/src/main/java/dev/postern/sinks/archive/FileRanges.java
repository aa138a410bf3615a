package dev.postern.sinks.archive;

import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;

/** Reads a part of an open file without moving its position. */
final class FileRanges {
    private FileRanges() {}

    static void copy(FileChannel file, long offset, long bytes, OutputStream out) throws IOException {
        for (long done = 0; done < bytes; ) {
            long copied = file.transferTo(offset + done, bytes - done, Channels.newChannel(out));
            if (copied == 0) {
                throw new EOFException("the file has become shorter");
            }
            done += copied;
        }
    }
}
