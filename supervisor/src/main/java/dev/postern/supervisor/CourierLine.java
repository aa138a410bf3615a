package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.protocol.Json;
import dev.postern.protocol.Marker;
import dev.postern.protocol.RunFailure;
import java.io.Closeable;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** The supervisor's end of the line to the courier. */
final class CourierLine implements Closeable {
    private static final Duration RETRY = Duration.ofMillis(20);

    private final Socket socket;

    private CourierLine(Socket socket) {
        this.socket = socket;
    }

    /**
     * Returns once the courier has greeted, which it does after closing its listener. There is no time limit:
     * a courier that never starts is the operator's to notice.
     */
    static CourierLine connect(int port, BooleanSupplier cancelled) throws RunFailure, IOException {
        while (!cancelled.getAsBoolean()) {
            Socket socket = new Socket();
            try {
                socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                if (socket.getInputStream().read() >= 0) {
                    return new CourierLine(socket);
                }
            } catch (ConnectException _) {
                java.util.concurrent.locks.LockSupport.parkNanos(RETRY.toNanos());
            }
            socket.close();
        }
        throw new RunFailure("the agent's container was told to stop before the courier had started");
    }

    void send(Marker marker) throws IOException {
        socket.getOutputStream().write(Json.write(marker).getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
