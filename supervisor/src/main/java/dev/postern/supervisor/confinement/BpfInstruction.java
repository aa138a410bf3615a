package dev.postern.supervisor.confinement;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** An instruction of the kernel's filter language. A jump counts the instructions that it skips. */
record BpfInstruction(int code, int ifTrue, int ifFalse, int operand) {
    static final int LOAD = 0x20;
    static final int AND = 0x54;
    static final int JUMP_IF_EQUAL = 0x15;
    static final int JUMP_IF_AT_LEAST = 0x35;
    static final int RETURN = 0x06;

    static BpfInstruction of(int code, int operand) {
        return new BpfInstruction(code, 0, 0, operand);
    }

    /** Returns a {@code struct sock_fprog}, which is never freed. Both architectures are little-endian. */
    static MemorySegment toNative(List<BpfInstruction> program) {
        MemorySegment instructions = Arena.global()
                .allocateFrom(
                        JAVA_LONG,
                        program.stream()
                                .mapToLong(each -> ((long) each.operand() << 32)
                                        | ((long) each.ifFalse() << 24)
                                        | ((long) each.ifTrue() << 16)
                                        | each.code())
                                .toArray());
        return Arena.global().allocateFrom(JAVA_LONG, program.size(), instructions.address());
    }
}
