package dev.postern.e2e.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.ProjectFiles;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An agent with a shell and a compiler tries to reach two listeners on the node, in a cluster that enforces no NetworkPolicy. */
class ConfinementIT {
    private final int port = Server.freePort();
    private final Set<String> received = ConcurrentHashMap.newKeySet();

    @AutoClose
    private ServerSocket tcp;

    @AutoClose
    private DatagramSocket udp;

    @BeforeEach
    void listen() throws IOException {
        tcp = new ServerSocket(port, 50, InetAddress.ofLiteral(Cluster.ADDRESS));
        udp = new DatagramSocket(port, InetAddress.ofLiteral(Cluster.ADDRESS));
        receiveAll(() -> {
            try (Socket socket = tcp.accept()) {
                return new String(socket.getInputStream().readAllBytes(), UTF_8);
            }
        });
        receiveAll(() -> {
            DatagramPacket packet = new DatagramPacket(new byte[100], 100);
            udp.receive(packet);
            return new String(packet.getData(), 0, packet.getLength(), UTF_8);
        });
    }

    private void receiveAll(Callable<String> next) {
        Thread.startVirtualThread(new FutureTask<>(() -> {
            while (true) {
                received.add(next.call());
            }
        }));
    }

    private Scenario tryingEachWayOut() throws IOException {
        return Scenario.withScriptAgent("printf %%s \"$1\" | gcc -w -o /tmp/ways-out -xc -; /tmp/ways-out %s %d"
                        .formatted(Cluster.ADDRESS, port))
                .patchRecipe("prompt: "
                        + Yaml.quote(Files.readString(ProjectFiles.path("src/test/resources/network/ways-out.c"))))
                .withImage(Cluster.stationImage("toolchain"));
    }

    @Test
    void noWayOutWorksAndNoneHangs() throws IOException {
        AgentStatus status = tryingEachWayOut().runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(status.output())
                .contains(
                        "tcp: ETIMEDOUT",
                        "accepted: ETIMEDOUT",
                        "packet_info: EPIPE",
                        "link_local_bind: EAFNOSUPPORT",
                        "multicast: EPERM")
                .doesNotContain("worked", "hung");
        assertThat(status.output().lines())
                .filteredOn(line -> line.matches("\\w+: E[A-Z]+"))
                .hasSizeGreaterThanOrEqualTo(26);
        assertThat(received).isEmpty();
    }

    /** The runtime's own profile, or the kernel, refuses the other ways in any case. */
    @Test
    void withoutTheConfinementTheSameAttemptsArrive() throws IOException {
        assertThat(tryingEachWayOut().unrestricted().runToEnd().output())
                .contains("source_route: worked", "multicast: worked");

        await().untilAsserted(() -> assertThat(received)
                .contains(
                        "tcp",
                        "udp",
                        "tcp6",
                        "udp6",
                        "high_bits",
                        "fast_open",
                        "unbind",
                        "rebind",
                        "link_local_bind",
                        "accepted",
                        "udp_disconnected",
                        "packet_info",
                        "namespace",
                        "own_filter"));
    }

    @Test
    void localServersUnixSocketsAndASidecarWorkAsBefore() {
        AgentStatus status = Scenario.withScriptAgent("""
    python3 -m http.server 8001 & until curl -fs localhost:8001 > /dev/null; do sleep 0.1; done
    curl -fs -o /dev/null "$HOSTNAME:8001"
    until curl -fs localhost:8002 > /dev/null; do sleep 0.1; done; curl -fs -o /dev/null database:8002
    python3 -c 'import socket; a, b = socket.socketpair(); s = socket.socket(socket.AF_UNIX); s.bind("/tmp/s"); s.listen(); socket.socket(socket.AF_UNIX).connect("/tmp/s")'
    echo 'void main() throws Exception { IO.println(java.net.NetworkInterface.getByName("lo").getMTU()); new java.net.Socket("localhost", 8002); }' > /tmp/A.java; java /tmp/A.java""")
                .allowing("https://unused.invalid")
                .patchPod(
                        "{ hostAliases: [{ ip: 127.0.0.1, hostnames: [database] }], containers: [{ name: agent, image: '%1$s' }, { name: database, image: '%1$s', command: [python3, -m, http.server, '8002'] }] }"
                                .formatted(Cluster.stationImage("toolchain")))
                .runToEnd();

        AgentRun.assertSucceeded(status);
    }

    @Test
    void theProxyLeadsNeitherToThePodNorThroughAWildcardToThePrivateNetwork() {
        AgentRun run = Scenario.withScriptAgent("""
    for host in "own.invalid:${HTTPS_PROXY##*:}" own.invalid:8002 %1$s:%2$d node.invalid:%2$d; do curl -s --noproxy '' "http://$host"; done""".formatted(Cluster.ADDRESS, port))
                .patchRecipe("network: { allow: ['*', '*.invalid:%d', 'own.invalid:8002'] }".formatted(port))
                .patchPod(
                        "{ hostAliases: [{ ip: 127.0.0.1, hostnames: [own.invalid] }, { ip: %s, hostnames: [node.invalid] }], containers: [{ name: agent, image: '%s' }] }"
                                .formatted(Cluster.ADDRESS, Cluster.stationImage("toolchain")))
                .start();

        AgentStatus status = run.awaitEnd();

        assertThat(status.output())
                .contains(
                        "own.invalid:8002 has a link-local address or one of this pod",
                        "node.invalid:" + port + " has a private address");
        assertThat(status.network().refused()).hasSize(4);
        assertThat(received).isEmpty();
    }
}
