package dev.postern.gateway.proxy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.List;

/** The proxy's access to the network. */
public interface Sockets {
    Sockets REAL = new Sockets() {
        private static final int CONNECT_TIMEOUT_MILLIS = 10_000;

        @Override
        public List<InetAddress> resolve(String name) throws UnknownHostException {
            return List.of(InetAddress.getAllByName(name));
        }

        @Override
        public boolean isOwnAddress(InetAddress address) throws IOException {
            return NetworkInterface.getByInetAddress(address) != null;
        }

        @Override
        public SocketChannel connect(InetSocketAddress address) throws IOException {
            SocketChannel channel = SocketChannel.open();
            // A failure to connect closes the channel.
            channel.socket().connect(address, CONNECT_TIMEOUT_MILLIS);
            return channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        }
    };

    List<InetAddress> resolve(String name) throws UnknownHostException;

    boolean isOwnAddress(InetAddress address) throws IOException;

    SocketChannel connect(InetSocketAddress address) throws IOException;
}
