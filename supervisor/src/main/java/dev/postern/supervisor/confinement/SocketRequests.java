package dev.postern.supervisor.confinement;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicLong;

/** Answers each {@code socket} call that the filter passes on, with a socket of {@link LoopbackSockets}. */
final class SocketRequests implements Runnable {
    private static final long RECEIVE = 0xC0502100L;
    private static final long SEND = 0xC0182101L;
    private static final long ADD_DESCRIPTOR = 0x40182103L;
    private static final long SET_FLAGS = 0x40082104L;
    private static final int WAKE_ON_SAME_CPU = 1;
    private static final int ADD_AND_ANSWER = 2;
    private static final int O_CLOEXEC = 0x80000;

    /** These are the layouts of {@code seccomp_notif}, {@code seccomp_notif_addfd} and {@code seccomp_notif_resp}. */
    private static final int REQUEST_BYTES = 80;

    private static final int REQUEST_TYPE_OFFSET = 40;
    private static final int ANSWER_BYTES = 24;
    private static final int ANSWER_FLAGS_OFFSET = 8;
    private static final int ANSWER_SOURCE_OFFSET = 12;
    private static final int ANSWER_ERROR_OFFSET = 16;
    private static final int ANSWER_DESCRIPTOR_FLAGS_OFFSET = 20;

    private final int listener;
    private final Kernel kernel = new Kernel();
    private final LoopbackSockets sockets = new LoopbackSockets(kernel);
    private final MemorySegment request = Arena.global().allocate(REQUEST_BYTES, Long.BYTES);
    private final MemorySegment answer = Arena.global().allocate(ANSWER_BYTES, Long.BYTES);

    private final AtomicLong count = new AtomicLong();

    SocketRequests(int listener) {
        this.listener = listener;
    }

    long count() {
        return count.get();
    }

    /** It allocates nothing, so the agent cannot make the supervisor grow. */
    @Override
    public void run() {
        // This only saves time, and needs Linux 6.6.
        ioctl(SET_FLAGS, WAKE_ON_SAME_CPU);
        while (true) {
            request.fill((byte) 0);
            int received = ioctl(RECEIVE, request.address());
            if (received == 0) {
                answer(request.get(JAVA_INT, REQUEST_TYPE_OFFSET));
            } else if (received != -Kernel.EINTR && received != -Kernel.ENOENT) {
                // With the listener closed, the agent's calls fail, where they would otherwise wait forever.
                kernel.close(listener);
                return;
            }
        }
    }

    private void answer(int type) {
        count.incrementAndGet();
        int socket = sockets.create(type);
        int result = socket < 0 ? socket : passToCaller(socket, type & O_CLOEXEC);
        if (result < 0) {
            beginAnswer();
            answer.set(JAVA_INT, ANSWER_ERROR_OFFSET, result);
            ioctl(SEND, answer.address());
        }
    }

    private int passToCaller(int socket, int descriptorFlags) {
        beginAnswer();
        answer.set(JAVA_INT, ANSWER_FLAGS_OFFSET, ADD_AND_ANSWER);
        answer.set(JAVA_INT, ANSWER_SOURCE_OFFSET, socket);
        answer.set(JAVA_INT, ANSWER_DESCRIPTOR_FLAGS_OFFSET, descriptorFlags);
        int result = ioctl(ADD_DESCRIPTOR, answer.address());
        kernel.close(socket);
        return result;
    }

    private void beginAnswer() {
        answer.fill((byte) 0);
        answer.set(JAVA_LONG, 0, request.get(JAVA_LONG, 0));
    }

    private int ioctl(long command, long argument) {
        return kernel.call(Architecture.CURRENT.ioctl, listener, command, argument);
    }
}
