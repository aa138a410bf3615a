package dev.postern.supervisor.confinement;

import static dev.postern.supervisor.confinement.BpfInstruction.AND;
import static dev.postern.supervisor.confinement.BpfInstruction.JUMP_IF_AT_LEAST;
import static dev.postern.supervisor.confinement.BpfInstruction.JUMP_IF_EQUAL;
import static dev.postern.supervisor.confinement.BpfInstruction.LOAD;
import static dev.postern.supervisor.confinement.BpfInstruction.RETURN;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/**
 * The seccomp filter, which decides what kinds of socket the agent can have. It looks only at registers, which the agent
 * cannot change after the check.
 */
final class SocketFilter {
    static final int ALLOW = 0x7fff0000;
    static final int ASK_SUPERVISOR = 0x7fc00000;
    static final int FAIL = 0x00050000;

    static final int AF_INET = 2;
    static final int SOCK_STREAM = 1;
    static final int SOCK_TYPE_MASK = 0xf;
    static final int IPPROTO_TCP = 6;
    static final int NEW_LISTENER = 8;

    private static final int AF_UNIX = 1;
    private static final int AF_NETLINK = 16;
    private static final int NETLINK_ROUTE = 0;
    private static final int SOCK_DGRAM = 2;
    private static final int IPPROTO_IP = 0;
    private static final int IPPROTO_UDP = 17;
    private static final int IP_OPTIONS = 4;
    private static final int TCP_ULP = 31;

    /** IP_ADD_MEMBERSHIP, IP_ADD_SOURCE_MEMBERSHIP, MCAST_JOIN_GROUP and MCAST_JOIN_SOURCE_GROUP. */
    private static final List<Integer> JOIN_OPTIONS = List.of(35, 39, 42, 46);

    private static final List<Integer> IO_URING_CALLS = List.of(425, 426, 427);
    private static final int FIRST_X32_CALL = 0x40000000;

    private static final int NUMBER_OFFSET = 0;
    private static final int ARCHITECTURE_OFFSET = 4;
    private static final int ARGUMENTS_OFFSET = 16;

    /** It holds if the word at this offset of a {@code struct seccomp_data} has this value in the mask's bits. */
    private record Condition(int offset, int mask, int value) {}

    private final List<BpfInstruction> program = new ArrayList<>();

    private SocketFilter() {}

    /** The first rule that applies to a call decides it. */
    static List<BpfInstruction> program(Architecture architecture) {
        SocketFilter filter = new SocketFilter();
        filter.refuseOtherAbis(architecture);
        filter.addSocketRules(architecture);
        filter.addOptionRules(architecture);
        // It can create sockets without a system call that the filter would see.
        IO_URING_CALLS.forEach(call -> filter.add(FAIL | Kernel.ENOSYS, call));
        // A later filter's listener would be asked in place of ours.
        filter.add(FAIL | Kernel.EPERM, architecture.seccomp, argument(1, NEW_LISTENER, NEW_LISTENER));
        filter.program.add(BpfInstruction.of(RETURN, ALLOW));
        return List.copyOf(filter.program);
    }

    private void refuseOtherAbis(Architecture architecture) {
        program.addAll(List.of(
                BpfInstruction.of(LOAD, ARCHITECTURE_OFFSET),
                new BpfInstruction(JUMP_IF_EQUAL, 0, 2, architecture.audit),
                BpfInstruction.of(LOAD, NUMBER_OFFSET),
                new BpfInstruction(JUMP_IF_AT_LEAST, 0, 1, FIRST_X32_CALL),
                BpfInstruction.of(RETURN, FAIL | Kernel.ENOSYS)));
    }

    /**
     * No IPv6 socket can be confined, because binding it to a link-local address moves it to that address's interface, even
     * if the call fails. Programs get the error of a kernel without IPv6, and use IPv4.
     */
    private void addSocketRules(Architecture architecture) {
        int socket = architecture.socket;
        add(ALLOW, socket, argument(0, AF_UNIX));
        // Programs list the interfaces through this, and changing them needs a capability.
        add(ALLOW, socket, argument(0, AF_NETLINK), argument(2, NETLINK_ROUTE));
        for (int protocol : List.of(IPPROTO_IP, IPPROTO_TCP)) {
            add(
                    ASK_SUPERVISOR,
                    socket,
                    argument(0, AF_INET),
                    argument(1, SOCK_TYPE_MASK, SOCK_STREAM),
                    argument(2, protocol));
        }
        for (int protocol : List.of(IPPROTO_IP, IPPROTO_UDP)) {
            add(
                    ASK_SUPERVISOR,
                    socket,
                    argument(0, AF_INET),
                    argument(1, SOCK_TYPE_MASK, SOCK_DGRAM),
                    argument(2, protocol));
        }
        add(FAIL | Kernel.EPROTONOSUPPORT, socket, argument(0, AF_INET));
        add(FAIL | Kernel.EAFNOSUPPORT, socket);
        add(ALLOW, architecture.socketpair, argument(0, AF_UNIX));
        add(FAIL | Kernel.EAFNOSUPPORT, architecture.socketpair);
    }

    private void addOptionRules(Architecture architecture) {
        // Joining a group announces its address on any interface.
        JOIN_OPTIONS.forEach(option ->
                add(FAIL | Kernel.EPERM, architecture.setsockopt, argument(1, IPPROTO_IP), argument(2, option)));
        // A source route could make the kernel forward a packet from the loopback interface.
        add(FAIL | Kernel.EPERM, architecture.setsockopt, argument(1, IPPROTO_IP), argument(2, IP_OPTIONS));
        // This can turn a TCP socket into one of another protocol.
        add(FAIL | Kernel.ENOENT, architecture.setsockopt, argument(1, IPPROTO_TCP), argument(2, TCP_ULP));
    }

    private static Condition argument(int index, int value) {
        return argument(index, -1, value);
    }

    /** All of these arguments have 32 bits, and the kernel ignores the upper half of their registers. */
    private static Condition argument(int index, int mask, int value) {
        return new Condition(ARGUMENTS_OFFSET + index * Long.BYTES, mask, value);
    }

    private void add(int action, int call, Condition... arguments) {
        List<Condition> conditions = Stream.concat(
                        Stream.of(new Condition(NUMBER_OFFSET, -1, call)), Stream.of(arguments))
                .toList();
        // The rule is built from its end, so that each condition knows how far to jump if it does not hold.
        Deque<BpfInstruction> rule = new ArrayDeque<>(List.of(BpfInstruction.of(RETURN, action)));
        for (Condition condition : conditions.reversed()) {
            rule.addFirst(new BpfInstruction(JUMP_IF_EQUAL, 0, rule.size(), condition.value()));
            rule.addFirst(BpfInstruction.of(AND, condition.mask()));
            rule.addFirst(BpfInstruction.of(LOAD, condition.offset()));
        }
        program.addAll(rule);
    }
}
