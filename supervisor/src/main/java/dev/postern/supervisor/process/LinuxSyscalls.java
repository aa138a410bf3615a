package dev.postern.supervisor.process;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** The system calls that an init process needs and the JDK lacks. The constants are the same on amd64 and arm64. */
@SuppressWarnings("restricted")
public final class LinuxSyscalls {
    private static final int PR_SET_DUMPABLE = 4;
    private static final int PR_SET_CHILD_SUBREAPER = 36;
    private static final int P_ALL = 0;
    private static final int WEXITED_WNOWAIT = 0x01000004;
    private static final int SIGKILL = 9;
    private static final int LOWEST_PRIORITY = 19;
    private static final int SIGINFO_BYTES = 128;
    private static final int SIGINFO_PID_OFFSET = 16;

    private static final MethodHandle PRCTL =
            function("prctl", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG), Linker.Option.firstVariadicArg(1));
    private static final MethodHandle WAITID =
            function("waitid", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT));
    private static final MethodHandle WAITPID =
            function("waitpid", FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, JAVA_INT));
    private static final MethodHandle KILL = function("kill", FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));

    private static final MethodHandle NICE = function("nice", FunctionDescriptor.of(JAVA_INT, JAVA_INT));

    private LinuxSyscalls() {}

    /** The agent has the same uid. This keeps it from the supervisor's memory, stdout and sockets, both through {@code /proc} and through ptrace. */
    public static void hideFromOtherProcesses() {
        prctl(PR_SET_DUMPABLE, 0);
    }

    /** PID 1 adopts orphans anyway. This has the same effect where the pod shares its process namespace. */
    public static void adoptOrphans() {
        prctl(PR_SET_CHILD_SUBREAPER, 1);
    }

    /** On Linux this applies only to the calling thread, and to the processes that it starts. It cannot be undone. */
    static void lowerPriorityOfThisThread() {
        call(NICE, LOWEST_PRIORITY);
    }

    /** Collects orphans as they end, until {@code child} ends. The JDK collects the status of that one. */
    static void reapAllBut(long child) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = arena.allocate(SIGINFO_BYTES, Long.BYTES);
            while (call(WAITID, P_ALL, 0, info, WEXITED_WNOWAIT) == 0) {
                int ended = info.get(JAVA_INT, SIGINFO_PID_OFFSET);
                if (ended == child) {
                    return;
                }
                call(WAITPID, ended, MemorySegment.NULL, 0);
            }
        }
    }

    /** Returns when the kernel says that no child is left. */
    static void killDescendants() {
        do {
            if (ProcessHandle.current().pid() == 1) {
                // This signals the whole container in one step, so no chain of forks can outrun it.
                call(KILL, -1, SIGKILL);
            } else {
                ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
            }
        } while (call(WAITPID, -1, MemorySegment.NULL, 0) > 0);
    }

    private static void prctl(int option, long value) {
        if (call(PRCTL, option, value) != 0) {
            throw new IllegalStateException("the kernel refused prctl(" + option + ")");
        }
    }

    private static MethodHandle function(String name, FunctionDescriptor signature, Linker.Option... options) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature, options);
    }

    private static int call(MethodHandle function, Object... arguments) {
        try {
            return (int) function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(e);
        }
    }
}
