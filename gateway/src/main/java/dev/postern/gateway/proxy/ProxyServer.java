package dev.postern.gateway.proxy;

import dev.postern.common.net.JdkNetworking;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.net.URI;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.Semaphore;

/** Accepts the agent's connections to the proxy, on the loopback interface. */
public final class ProxyServer implements Closeable {
    /** Further connections wait to be accepted. */
    private static final int MAX_CONNECTIONS = 400;

    private static final int BACKLOG = 4096;

    private final ServerSocketChannel listener;
    private final URI url;
    private final Semaphore connections = new Semaphore(MAX_CONNECTIONS);
    private final Relay relay = new Relay();
    private final Dialer dialer;
    private final HostCounts hosts;

    public ProxyServer(int port, Dialer dialer, HostCounts hosts) throws IOException {
        this.dialer = dialer;
        this.hosts = hosts;
        listener = ServerSocketChannel.open().bind(new InetSocketAddress(JdkNetworking.loopback(), port), BACKLOG);
        url = URI.create("http://127.0.0.1:" + listener.socket().getLocalPort());
        Thread.startVirtualThread(this::acceptAll);
    }

    public URI url() {
        return url;
    }

    private void acceptAll() {
        while (listener.isOpen()) {
            connections.acquireUninterruptibly();
            try {
                SocketChannel agent = listener.accept();
                Thread.startVirtualThread(() -> serve(agent));
            } catch (IOException _) {
                connections.release();
            }
        }
    }

    private void serve(SocketChannel agent) {
        try (agent) {
            agent.setOption(StandardSocketOptions.TCP_NODELAY, true);
            new ProxyConnection(new ChannelInput(agent), dialer, hosts, relay).serve();
        } catch (IOException _) {
            // The agent has disconnected, or has sent something that is not HTTP.
        } finally {
            connections.release();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
