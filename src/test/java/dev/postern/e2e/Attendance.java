package dev.postern.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Records which agents started and how many ran at once, without relying on the operator. Each agent keeps a TCP
 * connection to this class open while it runs.
 */
final class Attendance implements Closeable {
    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getByName(Cluster.ADDRESS));
    private final List<String> started = new CopyOnWriteArrayList<>();
    private final AtomicInteger alive = new AtomicInteger();
    private final AtomicInteger peak = new AtomicInteger();

    Attendance() throws IOException {
        Thread.ofVirtual().start(() -> {
            try {
                while (true) {
                    Socket agent = listener.accept();
                    Thread.ofVirtual().start(() -> track(agent));
                }
            } catch (IOException _) {
                // The test is over.
            }
        });
    }

    /**
     * Returns an agent script that connects to this class and then runs the given script, which must contain no single
     * quotes.
     */
    String wrap(String script) {
        return "bash -ec 'exec 3<>/dev/tcp/%s/%d; echo $AGENT_NAME >&3; %s'"
                .formatted(Cluster.ADDRESS, listener.getLocalPort(), script);
    }

    private void track(Socket agent) {
        peak.accumulateAndGet(alive.incrementAndGet(), Math::max);
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(agent.getInputStream(), UTF_8))) {
            lines.lines().forEach(started::add);
        } catch (IOException | UncheckedIOException _) {
            // A killed agent may reset its connection.
        } finally {
            alive.decrementAndGet();
        }
    }

    List<String> started() {
        return List.copyOf(started);
    }

    int alive() {
        return alive.get();
    }

    int peak() {
        return peak.get();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
