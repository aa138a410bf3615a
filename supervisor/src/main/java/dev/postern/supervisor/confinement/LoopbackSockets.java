package dev.postern.supervisor.confinement;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Creates IPv4 sockets that cannot leave the pod, whatever their user does with them. It is for one thread. */
final class LoopbackSockets {
    private static final int SOCK_CLOEXEC = 0x80000;
    private static final int SOL_SOCKET = 1;
    private static final int SO_BINDTODEVICE = 25;
    private static final int SO_ATTACH_FILTER = 26;
    private static final int SO_LOCK_FILTER = 44;
    private static final int TCP_SYNCNT = 7;
    private static final int SHUT_WR = 1;
    private static final int ENOTCONN = 107;

    private static final MemorySegment LOOPBACK = Arena.global().allocateFrom("lo");
    private static final MemorySegment ONE = Arena.global().allocateFrom(JAVA_INT, 1);
    private static final MemorySegment DROP_ALL =
            BpfInstruction.toNative(List.of(BpfInstruction.of(BpfInstruction.RETURN, 0)));

    private final Kernel kernel;

    LoopbackSockets(Kernel kernel) {
        this.kernel = kernel;
    }

    /** Returns the descriptor, or the negated error number. Changing a socket's interface takes a capability. */
    int create(int type) {
        int socket = kernel.call(Architecture.CURRENT.socket, SocketFilter.AF_INET, type | SOCK_CLOEXEC, 0);
        if (socket < 0) {
            return socket;
        }
        boolean isConfined = set(socket, SOL_SOCKET, SO_BINDTODEVICE, LOOPBACK)
                && ((type & SocketFilter.SOCK_TYPE_MASK) == SocketFilter.SOCK_STREAM
                        ? limitConnecting(socket)
                        : disableDatagrams(socket));
        if (!isConfined) {
            kernel.close(socket);
        }
        return isConfined ? socket : -Kernel.EPERM;
    }

    /** Nothing answers a connection to an address outside the pod, so it would otherwise take two minutes to fail. */
    private boolean limitConnecting(int socket) {
        return set(socket, SocketFilter.IPPROTO_TCP, TCP_SYNCNT, ONE);
    }

    /**
     * A datagram can name its own interface, and disconnecting removes the socket's. So a UDP socket can neither send nor
     * receive. It can still bind and connect, which is how programs reserve ports and choose among addresses.
     */
    private boolean disableDatagrams(int socket) {
        // This takes effect although the socket is not connected.
        int shutdown = kernel.call(Architecture.CURRENT.shutdown, socket, SHUT_WR, 0);
        return (shutdown == 0 || shutdown == -ENOTCONN)
                && set(socket, SOL_SOCKET, SO_ATTACH_FILTER, DROP_ALL)
                && set(socket, SOL_SOCKET, SO_LOCK_FILTER, ONE);
    }

    private boolean set(int socket, int level, int option, MemorySegment value) {
        return kernel.call(Architecture.CURRENT.setsockopt, socket, level, option, value.address(), value.byteSize())
                == 0;
    }
}
