package dev.postern.gateway.proxy;

import dev.postern.common.hosts.AddressScopes;
import dev.postern.common.hosts.AllowedHosts;
import dev.postern.common.hosts.Destination;
import dev.postern.common.net.Origin;
import dev.postern.common.net.ProxyAndTrust;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Connects to an allowed host.
 *
 * @param network the company's proxy, if there is one
 */
public record Dialer(AllowedHosts allowed, ProxyAndTrust network, Sockets sockets) {
    private static final int PROXY_ANSWER_MILLIS = 60_000;

    /** For plain HTTP, which does not go through the company's proxy. */
    SocketChannel connect(Destination destination) throws HostRefused, IOException {
        checkName(destination);
        IOException failure = null;
        String refusal = "has no address";
        // The connection is made to an address that was checked, so a second answer of the name server cannot redirect
        // it.
        for (InetAddress address : addressesOf(destination)) {
            Optional<String> objection = objection(destination, address);
            refusal = objection.orElse(refusal);
            try {
                if (objection.isEmpty()) {
                    return sockets.connect(new InetSocketAddress(address, destination.port()));
                }
            } catch (IOException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw failure;
        }
        throw new HostRefused(destination, refusal);
    }

    SocketChannel tunnel(Destination destination) throws HostRefused, IOException {
        checkName(destination);
        Origin origin = new Origin("https", destination.host(), destination.port());
        if (!(network.proxyFor(origin).address() instanceof InetSocketAddress proxy)) {
            return connect(destination);
        }
        try {
            List<InetAddress> addresses = addressesOf(destination);
            // The company's proxy chooses among the addresses by itself, so each must be allowed.
            for (InetAddress address : addresses) {
                Optional<String> objection = objection(destination, address);
                if (objection.isPresent()) {
                    throw new HostRefused(destination, objection.get());
                }
            }
        } catch (UnknownHostException _) {
            // A network with a proxy often has no DNS for the internet.
        }
        return tunnelThrough(proxy, destination, network.proxyAuthorization(origin));
    }

    /** This comes before any look-up, which would carry the name to a server that the agent chooses. */
    private void checkName(Destination destination) throws HostRefused {
        if (!allowed.allows(destination)) {
            throw new HostRefused(destination, "is not in the recipe's network.allow");
        }
    }

    private List<InetAddress> addressesOf(Destination destination) throws UnknownHostException {
        Optional<InetAddress> literal = destination.address();
        return literal.isPresent() ? List.of(literal.get()) : sockets.resolve(destination.host());
    }

    /** Returns why the destination may not have this address; empty if it may. */
    private Optional<String> objection(Destination destination, InetAddress address) throws IOException {
        if (allowed.scopes().scopeOf(address) == AddressScopes.Scope.LOCAL || sockets.isOwnAddress(address)) {
            return Optional.of("has a link-local address or one of this pod, which network.allow cannot allow");
        }
        return allowed.allows(destination, address)
                ? Optional.empty()
                : Optional.of("has a private address, so network.allow must name it without a wildcard");
    }

    private SocketChannel tunnelThrough(InetSocketAddress proxy, Destination destination, Optional<String> login)
            throws IOException {
        SocketChannel channel = sockets.connect(
                new InetSocketAddress(sockets.resolve(proxy.getHostString()).getFirst(), proxy.getPort()));
        try {
            String target = destination.host() + ":" + destination.port();
            new HttpHead(
                            "CONNECT " + target + " HTTP/1.1",
                            Stream.concat(
                                            Stream.of("Host: " + target),
                                            login.stream().map("Proxy-Authorization: "::concat))
                                    .toList())
                    .writeTo(channel);
            // The server may speak first, so nothing after the head may be read here.
            channel.socket().setSoTimeout(PROXY_ANSWER_MILLIS);
            HttpHead answer = HttpHead.read(channel.socket().getInputStream());
            if (!answer.word(1).startsWith("2")) {
                throw new IOException("the company's proxy answered with HTTP " + answer.word(1));
            }
            return channel;
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }
}
