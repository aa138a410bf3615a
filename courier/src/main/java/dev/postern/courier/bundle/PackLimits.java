package dev.postern.courier.bundle;

import dev.postern.git.WorkLimits;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.eclipse.jgit.lib.Constants;

/**
 * Reads a pack once before JGit does, and refuses it if its objects would be too many or too large. JGit limits
 * only single objects, so a small pack of deltas could keep it busy for hours.
 */
final class PackLimits {
    private static final int SIGNATURE = 0x5041434b;

    private final PushbackInputStream in;
    private final Inflater inflater;
    private final byte[] input = new byte[4096];
    private final byte[] output = new byte[64 << 10];
    private long contentBytes;

    private PackLimits(InputStream pack, Inflater inflater) {
        this.in = new PushbackInputStream(pack, input.length);
        this.inflater = inflater;
    }

    static void check(InputStream pack) throws IOException {
        try (Inflater inflater = new Inflater()) {
            new PackLimits(pack, inflater).checkAll();
        } catch (DataFormatException e) {
            throw new IOException("an object is corrupt", e);
        } catch (EOFException _) {
            throw new IOException("it is truncated");
        }
    }

    private void checkAll() throws IOException, DataFormatException {
        DataInputStream header = new DataInputStream(in);
        if (header.readInt() != SIGNATURE || header.readInt() != 2) {
            throw new IOException("it contains no pack");
        }
        long objects = Integer.toUnsignedLong(header.readInt());
        WorkLimits.check(objects, WorkLimits.OBJECTS, "the number of objects");
        for (int i = 0; i < objects; i++) {
            checkObject();
        }
    }

    private void checkObject() throws IOException, DataFormatException {
        int first = readByte(in);
        int type = first >> 4 & 7;
        long size = (first & 15) | ((first & 0x80) == 0 ? 0 : readVarint(in) << 4);
        switch (type) {
            case Constants.OBJ_BLOB -> add(size, WorkLimits.FILE_BYTES, "the size of a file");
            case Constants.OBJ_COMMIT, Constants.OBJ_TREE ->
                add(size, WorkLimits.IN_MEMORY_BYTES, "the size of a commit or a tree");
            case Constants.OBJ_OFS_DELTA -> readVarint(in);
            case Constants.OBJ_REF_DELTA -> in.skipNBytes(Constants.OBJECT_ID_LENGTH);
            default -> throw new IOException("it contains an object of the unsupported type " + type);
        }
        if (type < Constants.OBJ_OFS_DELTA) {
            inflate(size);
            return;
        }
        add(size, WorkLimits.IN_MEMORY_BYTES, "the size of a delta");
        InputStream delta = new ByteArrayInputStream(inflate(size));
        add(readVarint(delta), WorkLimits.IN_MEMORY_BYTES, "the base of a delta");
        add(readVarint(delta), WorkLimits.IN_MEMORY_BYTES, "the result of a delta");
    }

    private void add(long size, long limit, String what) throws IOException {
        WorkLimits.checkBytes(size, limit, what);
        contentBytes += size;
        WorkLimits.checkBytes(contentBytes, WorkLimits.CONTENT_BYTES, "the inflated size of the bundle");
    }

    /** Reads to the end of one object, and returns its first bytes: enough for the two sizes that open a delta. */
    private byte[] inflate(long size) throws IOException, DataFormatException {
        ByteBuffer opening = ByteBuffer.allocate(20);
        inflater.reset();
        int length = 0;
        while (!inflater.finished()) {
            if (inflater.needsInput()) {
                length = in.read(input);
                if (length < 0) {
                    throw new EOFException();
                }
                inflater.setInput(input, 0, length);
            }
            opening.put(output, 0, Math.min(inflater.inflate(output), opening.remaining()));
            if (inflater.needsDictionary() || inflater.getBytesWritten() > size) {
                throw new IOException("an object does not match its header");
            }
        }
        in.unread(input, length - inflater.getRemaining(), inflater.getRemaining());
        return opening.array();
    }

    /** Reads a number that is stored as seven bits in each byte, lowest bits first. */
    private static long readVarint(InputStream from) throws IOException {
        long value = 0;
        for (int shift = 0; shift < 56; shift += 7) {
            int part = readByte(from);
            value |= (long) (part & 0x7f) << shift;
            if ((part & 0x80) == 0) {
                return value;
            }
        }
        throw new IOException("an object has an invalid size");
    }

    private static int readByte(InputStream from) throws IOException {
        int value = from.read();
        if (value < 0) {
            throw new EOFException();
        }
        return value;
    }
}
