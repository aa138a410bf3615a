package dev.postern.gateway.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.RunFailure;
import dev.postern.common.hosts.Destination;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves one connection of the agent: a tunnel, or one plain HTTP request. */
record ProxyConnection(ChannelInput agent, Dialer dialer, HostCounts hosts, Relay relay) {
    private static final Pattern HTTP_URL =
            Pattern.compile("(?i)http://(?:[^/?#@]*@)?(?<host>[^/?#]+)(?<path>[/?][!-~]*)?");

    /** A client may keep a connection in its pool without noticing that the server has closed it. */
    private static final Duration AFTER_SERVERS_END = Duration.ofSeconds(5);

    /** One direction of a connection. */
    private interface Transfer {
        void run() throws IOException;
    }

    void serve() throws IOException {
        HttpHead request = HttpHead.read(agent);
        boolean isTunnel = request.word(0).equals("CONNECT");
        Matcher url = HTTP_URL.matcher(request.word(1));
        Optional<Destination> found = isTunnel
                ? Destination.parse(request.word(1), Destination.HTTPS_PORT)
                : url.matches() && request.firstLine().matches("[A-Z-]+ \\S+ HTTP/1\\.[01]")
                        ? Destination.parse(url.group("host"), 80)
                        : Optional.empty();
        if (found.isEmpty()) {
            answer(400, "the request names no valid host");
            return;
        }
        Destination destination = found.get();
        try (SocketChannel server = open(destination, isTunnel)) {
            if (server != null && isTunnel) {
                tunnel(destination, new ChannelInput(server));
            } else if (server != null) {
                forward(request, requireNonNullElse(url.group("path"), ""), destination, new ChannelInput(server));
            }
        }
    }

    /** Returns null if it has answered with an error. */
    private @Nullable SocketChannel open(Destination destination, boolean isTunnel) throws IOException {
        try {
            if (!isTunnel && destination.port() == Destination.HTTPS_PORT) {
                throw new HostRefused(destination, "takes only TLS on port 443");
            }
            return isTunnel ? dialer.tunnel(destination) : dialer.connect(destination);
        } catch (HostRefused e) {
            hosts.refused(destination);
            answer(403, RunFailure.describe(e));
        } catch (UnknownHostException _) {
            answer(502, destination + " is allowed, but its name is not known");
        } catch (IOException e) {
            answer(502, destination + " is allowed, but could not be reached: " + RunFailure.describe(e));
        }
        return null;
    }

    private void tunnel(Destination destination, ChannelInput server) throws IOException {
        new HttpHead("HTTP/1.1 200 Connected", List.of()).writeTo(agent.channel());
        transferBoth(
                server,
                () -> {
                    passOnHello(destination, server.channel());
                    relay.copy(agent, server.channel());
                    if (destination.port() == Destination.HTTPS_PORT) {
                        // An HTTPS client that stops sending has gone, and not every server then closes its side.
                        server.channel().close();
                    }
                },
                () -> relay.copy(server, agent.channel()));
    }

    /** Many sites share an address, and the name in the handshake selects among them. */
    private void passOnHello(Destination destination, SocketChannel server) throws IOException {
        int first = agent.peek();
        if (first == ClientHello.HANDSHAKE_RECORD || (first >= 0 && destination.port() == Destination.HTTPS_PORT)) {
            ClientHello hello = ClientHello.read(agent);
            if (!hello.isFor(destination)) {
                hosts.refused(hello.serverNames().stream()
                        .flatMap(name -> Destination.parse(name, destination.port()).stream())
                        .findFirst()
                        .orElse(destination));
                throw new ProtocolException("the handshake names another host");
            }
            Relay.write(ByteBuffer.wrap(hello.records()), server);
        }
        hosts.reached(destination);
    }

    private void forward(HttpHead request, String path, Destination destination, ChannelInput server)
            throws IOException {
        hosts.reached(destination);
        String host = destination.port() == 80 ? destination.host() : destination.host() + ":" + destination.port();
        request.forwarded(
                        request.word(0) + " " + (path.startsWith("/") ? path : "/" + path) + " " + request.word(2),
                        "Host: " + host)
                .writeTo(server.channel());
        transferBoth(server, () -> relay.copy(agent, server.channel()), () -> {
            HttpHead response = HttpHead.read(server);
            for (; response.word(1).startsWith("1"); response = HttpHead.read(server)) {
                response.writeTo(agent.channel());
            }
            response.forwarded(response.firstLine()).writeTo(agent.channel());
            relay.copy(server, agent.channel());
        });
    }

    /** Returns once the server has ended, and the agent too or a moment has passed. A failure of either ends both. */
    private void transferBoth(ChannelInput server, Transfer toServer, Transfer toAgent) {
        Thread sender = Thread.startVirtualThread(() -> runOrAbort(toServer, server));
        runOrAbort(toAgent, server);
        try {
            sender.join(AFTER_SERVERS_END);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** The agent gets a reset, so that a download which broke off does not look complete. */
    private void runOrAbort(Transfer transfer, ChannelInput server) {
        try {
            transfer.run();
        } catch (IOException _) {
            try (SocketChannel _ = server.channel();
                    SocketChannel toAgent = agent.channel()) {
                toAgent.setOption(StandardSocketOptions.SO_LINGER, 0);
            } catch (IOException _) {
                // The other direction has closed both.
            }
        }
    }

    /** Many tools show only the status line, so that has the message too. */
    private void answer(int status, String message) throws IOException {
        String text = "Postern: " + message.replaceAll("[^ -~]", " ");
        new HttpHead(
                        "HTTP/1.1 " + status + " " + text,
                        List.of(
                                "Content-Type: text/plain",
                                "Content-Length: " + (text.length() + 1),
                                "Connection: close"))
                .writeTo(agent.channel());
        Relay.write(ISO_8859_1.encode(text + "\n"), agent.channel());
        // Closing with a request's body unread would reset the connection, and the answer could be lost.
        agent.channel().shutdownOutput();
        agent.transferTo(OutputStream.nullOutputStream());
    }
}
