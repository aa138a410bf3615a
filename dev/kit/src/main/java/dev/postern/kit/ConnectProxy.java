package dev.postern.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** An HTTPS proxy that tunnels every request to one server, whichever host it asks for. */
public final class ConnectProxy implements Closeable {
    private final ServerSocket listener;
    private final URI destination;
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile String requiredHeader = "";

    public ConnectProxy(String address, URI destination) throws IOException {
        this.listener = new ServerSocket(0, 50, InetAddress.getByName(address));
        this.destination = destination;
        inBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                inBackground(() -> tunnel(client));
            }
        });
    }

    /** From now on, it answers 407 unless the client sends this {@code user:password}. */
    public ConnectProxy requireLogin(String login) {
        requiredHeader = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
        return this;
    }

    public String url() {
        return "http://" + listener.getInetAddress().getHostAddress() + ":" + listener.getLocalPort();
    }

    /** Returns the request line and headers of each accepted CONNECT request, which is all that a proxy can read. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    private void tunnel(Socket client) throws IOException {
        try (client;
                Socket server = new Socket(destination.getHost(), destination.getPort())) {
            StringBuilder head = new StringBuilder();
            while (head.indexOf("\r\n\r\n") < 0) {
                head.append((char) new DataInputStream(client.getInputStream()).readUnsignedByte());
            }
            if (head.indexOf(requiredHeader) < 0) {
                client.getOutputStream()
                        .write(
                                "HTTP/1.1 407 Login\r\nProxy-Authenticate: Basic realm=\"proxy\"\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
                                        .getBytes(UTF_8));
                return;
            }
            requests.add(head.toString());
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
            inBackground(() -> client.getInputStream().transferTo(server.getOutputStream()));
            server.getInputStream().transferTo(client.getOutputStream());
        }
    }

    private interface Task {
        void run() throws IOException;
    }

    private static void inBackground(Task task) {
        Thread.ofVirtual().start(() -> {
            try {
                task.run();
            } catch (IOException _) {
                // One side has closed the connection.
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
