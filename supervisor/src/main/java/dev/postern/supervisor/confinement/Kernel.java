package dev.postern.supervisor.confinement;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Makes system calls by their number, for one thread. */
@SuppressWarnings("restricted")
final class Kernel {
    static final int EPERM = 1;
    static final int ENOENT = 2;
    static final int EINTR = 4;
    static final int EINVAL = 22;
    static final int ENOSYS = 38;
    static final int EPROTONOSUPPORT = 93;
    static final int EAFNOSUPPORT = 97;

    private static final MethodHandle SYSCALL = Linker.nativeLinker()
            .downcallHandle(
                    Linker.nativeLinker().defaultLookup().findOrThrow("syscall"),
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG),
                    Linker.Option.firstVariadicArg(1),
                    Linker.Option.captureCallState("errno"));

    /** On Linux, errno is all that the state holds. */
    private final MemorySegment state = Arena.ofAuto().allocate(Linker.Option.captureStateLayout());

    /** Returns the result, or the negated error number. */
    int call(int number, long first, long second, long third, long fourth, long fifth) {
        try {
            int result = (int) (long) SYSCALL.invokeExact(state, (long) number, first, second, third, fourth, fifth);
            return result < 0 ? -state.get(JAVA_INT, 0) : result;
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }

    int call(int number, long first, long second, long third) {
        return call(number, first, second, third, 0, 0);
    }

    int close(int descriptor) {
        return call(Architecture.CURRENT.close, descriptor, 0, 0);
    }
}
