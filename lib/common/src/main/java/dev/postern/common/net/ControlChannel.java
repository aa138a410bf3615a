package dev.postern.common.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * A loopback connection between two of a run's containers, which carries one JSON message per line.
 * The other end accepts only one connection, and that is made before the agent starts, so the agent can never connect.
 */
public final class ControlChannel implements Closeable {
    public static final int COURIER_PORT = 17678;
    public static final int GATEWAY_PORT = 17679;
    public static final int VERIFIER_PORT = 17681;

    /** Large enough for the longest summary and reply, even if JSON escapes every character of them. */
    private static final int MAX_MESSAGE_BYTES = 2 << 20;

    private static final Duration RETRY_DELAY = Duration.ofMillis(20);

    private final Socket socket;
    private final InputStream in;

    private ControlChannel(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        this.in = new BufferedInputStream(socket.getInputStream());
    }

    /** @param onConnected runs after the listener is closed, and before the other end is told that it may continue */
    public static ControlChannel acceptOne(int port, Runnable onConnected) throws IOException {
        Socket socket;
        try (ServerSocket listener = new ServerSocket(port, 1, JdkNetworking.loopback())) {
            socket = listener.accept();
        }
        onConnected.run();
        socket.getOutputStream().write('\n');
        return new ControlChannel(socket);
    }

    /** Retries without a time limit, because the operator notices a container that never starts. */
    public static ControlChannel connect(int port, BooleanSupplier cancelled) throws RunFailure, IOException {
        while (!cancelled.getAsBoolean()) {
            Socket socket = new Socket();
            try {
                socket.connect(new InetSocketAddress(JdkNetworking.loopback(), port));
                if (socket.getInputStream().read() >= 0) {
                    return new ControlChannel(socket);
                }
            } catch (ConnectException _) {
                LockSupport.parkNanos(RETRY_DELAY.toNanos());
            }
            socket.close();
        }
        throw new RunFailure("the container was told to stop before the pod's other containers had started");
    }

    public synchronized void send(Object message) throws IOException {
        socket.getOutputStream().write((Json.write(message) + "\n").getBytes(UTF_8));
    }

    /** Returns empty if the connection closes first, which means that the other container has ended. */
    public <T> Optional<T> receive(Class<T> type) throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        for (int next; message.size() < MAX_MESSAGE_BYTES && (next = in.read()) >= 0 && next != '\n'; ) {
            message.write(next);
        }
        return Json.parse(message.toString(UTF_8), type);
    }

    /** Whether another message has begun to arrive. */
    public boolean hasMore() throws IOException {
        return in.available() > 0;
    }

    /** After this long without data, {@link #receive} throws a {@link SocketTimeoutException}. */
    public void setReadTimeout(Duration limit) throws IOException {
        socket.setSoTimeout(Math.clamp(limit.toMillis(), 1, Integer.MAX_VALUE));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
