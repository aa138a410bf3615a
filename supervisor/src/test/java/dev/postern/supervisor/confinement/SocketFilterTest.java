package dev.postern.supervisor.confinement;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Interprets the filter, which is the only way to test it for the other architecture. */
class SocketFilterTest {
    private static final Map<String, Integer> ACTIONS =
            Map.of("allow", SocketFilter.ALLOW, "ask", SocketFilter.ASK_SUPERVISOR, "fail", SocketFilter.FAIL);

    private static int actionFor(Architecture architecture, int audit, int call, long... arguments) {
        ByteBuffer data = ByteBuffer.allocate(64)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(call)
                .putInt(audit)
                .putLong(0);
        LongStream.of(arguments).forEach(data::putLong);
        List<BpfInstruction> program = SocketFilter.program(architecture);
        int value = 0;
        for (int at = 0; ; at++) {
            BpfInstruction next = program.get(at);
            switch (next.code()) {
                case BpfInstruction.LOAD -> value = data.getInt(next.operand());
                case BpfInstruction.AND -> value &= next.operand();
                case BpfInstruction.JUMP_IF_EQUAL -> at += value == next.operand() ? next.ifTrue() : next.ifFalse();
                case BpfInstruction.JUMP_IF_AT_LEAST ->
                    at += Integer.compareUnsigned(value, next.operand()) >= 0 ? next.ifTrue() : next.ifFalse();
                default -> {
                    return next.operand() & 0xffff0000;
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"AMD64, 0xC000003E, 41", "ARM64, 0xC00000B7, 198"})
    void ofAllKindsOfSocketOnlyUnixRoutingTcpAndUdpExist(Architecture architecture, String audit, int socket) {
        Map<String, Integer> notRefused = new TreeMap<>();
        for (int family = 0; family < 48; family++) {
            for (int type = 0; type <= 10; type++) {
                for (int protocol : List.of(0, 1, 6, 17, 132, 136, 256, 262)) {
                    int action = actionFor(
                            architecture,
                            Long.decode(audit).intValue(),
                            socket,
                            family | (1L << 32),
                            type | 0x80800,
                            protocol);
                    if (action != SocketFilter.FAIL) {
                        notRefused.put(
                                family == 1
                                        ? "unix"
                                        : family == 16 ? "netlink " + protocol : family + " " + type + " " + protocol,
                                action);
                    }
                }
            }
        }

        assertThat(notRefused)
                .isEqualTo(Map.of(
                        "unix",
                        SocketFilter.ALLOW,
                        "netlink 0",
                        SocketFilter.ALLOW,
                        "2 1 0",
                        SocketFilter.ASK_SUPERVISOR,
                        "2 1 6",
                        SocketFilter.ASK_SUPERVISOR,
                        "2 2 0",
                        SocketFilter.ASK_SUPERVISOR,
                        "2 2 17",
                        SocketFilter.ASK_SUPERVISOR));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    read                  | 0          | 63         | 0  | 0 | 0  | allow
    a Unix pair           | 53         | 199        | 1  | 1 | 0  | allow
    a TIPC pair           | 53         | 199        | 30 | 1 | 0  | fail
    TCP_NODELAY           | 54         | 208        | 3  | 6 | 1  | allow
    TCP_ULP               | 54         | 208        | 3  | 6 | 31 | fail
    MCAST_JOIN_GROUP      | 54         | 208        | 3  | 0 | 42 | fail
    io_uring_setup        | 425        | 425        | 1  | 0 | 0  | fail
    a plain filter        | 317        | 277        | 1  | 1 | 0  | allow
    a filter's listener   | 317        | 277        | 1  | 9 | 0  | fail
    an x32 call           | 0x40000029 | 0x40000029 | 1  | 1 | 0  | fail
    """)
    void decidesTheOtherCalls(String what, int onAmd64, int onArm64, int first, int second, int third, String action) {
        assertThat(List.of(
                        actionFor(Architecture.AMD64, 0xC000003E, onAmd64, first, second, third),
                        actionFor(Architecture.ARM64, 0xC00000B7, onArm64, first, second, third)))
                .as(what)
                .containsOnly(ACTIONS.get(action));
    }

    @Test
    void refusesEveryCallOfA32BitProgram() {
        assertThat(List.of(actionFor(Architecture.AMD64, 0x40000003, 3), actionFor(Architecture.ARM64, 0x40000028, 3)))
                .containsOnly(SocketFilter.FAIL);
    }
}
