package dev.postern.gateway;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.net.spi.InetAddressResolver;
import java.net.spi.InetAddressResolverProvider;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Resolves one made-up name to the loopback address, but not the first time. The JDK finds it as a service. */
public final class FlakyResolver extends InetAddressResolverProvider {
    static final String HOST = "flaky.invalid";

    private final AtomicBoolean hasFailed = new AtomicBoolean();

    @Override
    public InetAddressResolver get(Configuration configuration) {
        return new InetAddressResolver() {
            @Override
            public Stream<InetAddress> lookupByName(String host, LookupPolicy policy) throws UnknownHostException {
                if (host.equals(HOST) && !hasFailed.getAndSet(true)) {
                    throw new UnknownHostException(host);
                }
                return configuration.builtinResolver().lookupByName(host.equals(HOST) ? "localhost" : host, policy);
            }

            @Override
            public String lookupByAddress(byte[] address) throws UnknownHostException {
                return configuration.builtinResolver().lookupByAddress(address);
            }
        };
    }

    @Override
    public String name() {
        return "flaky";
    }
}
