package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.Json;
import dev.postern.protocol.Marker;
import dev.postern.protocol.RunFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * The courier's end of the line to the supervisor. It takes one connection, which is made before the agent
 * exists, so the agent can never speak on it.
 */
final class Line {
    private Line() {}

    /** Empty if the line drops first, which means that the agent's container has died. */
    static Optional<Marker> awaitMarker(CourierPlan.Supervisor plan, Runnable onConnected)
            throws RunFailure, IOException {
        try (Socket supervisor = acceptOne(plan.linePort())) {
            onConnected.run();
            supervisor.setSoTimeout(Math.toIntExact(TimeUnit.SECONDS.toMillis(plan.backstopSeconds())));
            supervisor.getOutputStream().write('\n');
            return Json.parse(
                    new String(supervisor.getInputStream().readNBytes(Marker.MAX_BYTES), UTF_8), Marker.class);
        } catch (SocketTimeoutException _) {
            throw new RunFailure("the supervisor was still silent after the deadline");
        }
    }

    private static Socket acceptOne(int port) throws IOException {
        try (ServerSocket listener = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return listener.accept();
        }
    }
}
