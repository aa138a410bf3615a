package dev.postern.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.supervisor.confinement.Confinement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** What still works for a confined agent. {@code ConfinementIT} tests that nothing gets out. */
class SupervisorNetworkTest extends SupervisorTestBase {
    private String perl(String script) throws IOException {
        container.put("SCRIPT", "use Socket; use Fcntl; " + script);
        return String.join("\n", run("perl -le \"$SCRIPT\"").log());
    }

    @Test
    void aLocalServerCanBeReached() throws IOException {
        try (Server local = new Server(_ -> Server.Response.text(200, "text/plain", "from the sidecar\n"))) {
            assertThat(run("curl -s " + local.url().replace("127.0.0.1", "localhost"))
                            .log())
                    .contains("from the sidecar");
        }
    }

    @Test
    void aCommandThatFailsAfterItOpenedASocketIsToldOfTheClosedNetwork() throws IOException {
        assertThat(perl("socket(my $tcp, AF_INET, SOCK_STREAM, 0); exit 3"))
                .contains("network.allow", "\"exitCode\":3");
    }

    @Test
    void aSocketHasTheFlagsThatWereAskedFor() throws IOException {
        assertThat(perl("""
for my $flags (0, 0x800, 0x80000) {
  my $fd = syscall(%d, 2, 1 | $flags, 0);
  open(my $info, "/proc/self/fdinfo/$fd"); print grep { /flags/ } <$info>;
}""".formatted(System.getProperty("os.arch").equals("aarch64") ? 198 : 41)))
                .contains("flags:\t02\n", "flags:\t04002\n", "flags:\t02000002\n");
    }

    @Test
    void aUdpSocketBindsAndConnectsButDoesNotSend() throws IOException {
        assertThat(perl("""
socket(my $udp, AF_INET, SOCK_DGRAM, 0);
bind($udp, pack_sockaddr_in(0, INADDR_LOOPBACK)) && connect($udp, getsockname($udp)) && print "connected";
send($udp, "x", 0) or print "send: $!";
socket(my $six, AF_INET6, SOCK_STREAM, 0) or print "IPv6: $!";""")).contains("connected", "send: Broken pipe", "IPv6: Address family not supported");
    }

    @Test
    void aProcessWithoutAFreeDescriptorGetsTheUsualError() throws IOException {
        container.put("SCRIPT", "while (socket(my $next, 2, 1, 0)) { push @all, $next } print $!");

        assertThat(run("ulimit -n 30; perl -le \"$SCRIPT\"").log()).contains("Too many open files");
    }

    @Test
    void anUnrestrictedAgentKeepsItsProxyAndItsSockets() throws IOException {
        container.put("HTTPS_PROXY", "http://proxy.invalid:1");
        allowedHosts = null;

        assertThat(
                        perl(
                                "print $ENV{HTTPS_PROXY}; socket(my $udp, AF_INET, SOCK_DGRAM, 0); bind($udp, pack_sockaddr_in(0, INADDR_LOOPBACK)); print 'sent ', send($udp, 'x', 0, getsockname($udp))"))
                .contains("proxy.invalid", "sent 1");
    }

    /** The agent could take control of a git that the supervisor starts, since both have the same user. */
    @Test
    void theSupervisorsOwnGitIsConfinedToo() throws IOException {
        Path runtime = Files.createDirectory(root.resolve("git"));
        Command.sh(
                runtime,
                "printf '#!/bin/sh\\n/usr/bin/grep Seccomp_filters /proc/$$/status > " + root.resolve("of-git")
                        + "\\n' > loader; chmod +x loader");
        gitRuntime = runtime;

        Result result = run("touch new; grep Seccomp_filters /proc/$$/status");

        assertThat(result.log())
                .contains(Files.readString(root.resolve("of-git")).strip());
        assertThat(Files.readString(Path.of("/proc/self/status")))
                .doesNotContain(Files.readString(root.resolve("of-git")));
    }

    /** A process can have only one listener, so a supervisor that is confined itself is like one whose runtime has taken it. */
    @Test
    void whereTheKernelRefusesTheRunFailsBeforeItsAgent() throws Exception {
        starter = new Confinement();

        Result result = run("echo started");

        assertThat(result.exitCode()).isOne();
        assertThat(String.join("\n", result.log()))
                .contains("cannot be confined", "network.unrestricted")
                .doesNotContain("started");
    }
}
