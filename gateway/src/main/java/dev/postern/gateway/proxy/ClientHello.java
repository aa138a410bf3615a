package dev.postern.gateway.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.postern.common.hosts.Destination;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The first message of a TLS connection.
 *
 * @param records the bytes as they arrived
 * @param serverNames every name in it, of which a valid message has at most one
 */
@SuppressWarnings("ArrayRecordComponent")
record ClientHello(byte[] records, List<String> serverNames) {
    static final int HANDSHAKE_RECORD = 22;

    private static final int RECORD_HEADER_BYTES = 5;
    private static final int MESSAGE_HEADER_BYTES = 4;
    private static final int VERSION_AND_RANDOM_BYTES = 34;
    private static final int SERVER_NAME_EXTENSION = 0;
    private static final int MAX_BYTES = 16 << 10;

    /** The message may be split over several records. */
    static ClientHello read(InputStream in) throws IOException {
        ByteArrayOutputStream records = new ByteArrayOutputStream();
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        try {
            while (message.size() < MESSAGE_HEADER_BYTES || message.size() < length(message.toByteArray())) {
                ByteBuffer header = ByteBuffer.wrap(in.readNBytes(RECORD_HEADER_BYTES));
                int length = Short.toUnsignedInt(header.getShort(3));
                if (header.get(0) != HANDSHAKE_RECORD || records.size() + length > MAX_BYTES) {
                    throw new ProtocolException("this is not TLS");
                }
                byte[] fragment = in.readNBytes(length);
                records.writeBytes(header.array());
                records.writeBytes(fragment);
                message.writeBytes(fragment);
            }
            byte[] whole = message.toByteArray();
            return new ClientHello(records.toByteArray(), serverNames(ByteBuffer.wrap(whole, 0, length(whole))));
        } catch (IndexOutOfBoundsException | BufferUnderflowException _) {
            throw new ProtocolException("this is not TLS");
        }
    }

    private static int length(byte[] message) {
        return MESSAGE_HEADER_BYTES + (ByteBuffer.wrap(message).getInt() & 0xffffff);
    }

    private static List<String> serverNames(ByteBuffer message) {
        take(message, MESSAGE_HEADER_BYTES + VERSION_AND_RANDOM_BYTES);
        // These are the session, the cipher suites and the compression methods.
        take(message, Byte.toUnsignedInt(message.get()));
        takeList(message);
        take(message, Byte.toUnsignedInt(message.get()));
        List<String> names = new ArrayList<>();
        for (ByteBuffer extensions = message.hasRemaining() ? takeList(message) : message;
                extensions.hasRemaining(); ) {
            boolean isServerName = extensions.getShort() == SERVER_NAME_EXTENSION;
            ByteBuffer extension = takeList(extensions);
            for (ByteBuffer list = isServerName ? takeList(extension) : take(extension, 0); list.hasRemaining(); ) {
                take(list, 1);
                names.add(ISO_8859_1.decode(takeList(list)).toString());
            }
        }
        return names;
    }

    private static ByteBuffer takeList(ByteBuffer from) {
        return take(from, Short.toUnsignedInt(from.getShort()));
    }

    private static ByteBuffer take(ByteBuffer from, int bytes) {
        ByteBuffer part = from.slice(from.position(), bytes);
        from.position(from.position() + bytes);
        return part;
    }

    /** A client names no server if it connects to an address. */
    boolean isFor(Destination destination) {
        return serverNames.isEmpty()
                ? destination.address().isPresent()
                : serverNames.stream()
                        .allMatch(name -> name.replaceFirst("\\.$", "")
                                .toLowerCase(Locale.ROOT)
                                .equals(destination.host()));
    }
}
