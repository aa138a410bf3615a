package dev.postern.common.hosts;

import java.math.BigInteger;
import java.net.InetAddress;

/** A range of IPv4 or IPv6 addresses. */
public record AddressRange(InetAddress network, int prefixLength) {
    /** @throws IllegalArgumentException unless the text is in CIDR notation */
    public static AddressRange parse(String cidr) {
        int slash = cidr.indexOf('/');
        if (slash < 0) {
            throw new IllegalArgumentException(cidr + " is not an address range");
        }
        return new AddressRange(
                InetAddress.ofLiteral(cidr.substring(0, slash)), Integer.parseInt(cidr.substring(slash + 1)));
    }

    public boolean contains(InetAddress address) {
        byte[] bytes = address.getAddress();
        byte[] start = network.getAddress();
        return bytes.length == start.length
                && new BigInteger(1, bytes).xor(new BigInteger(1, start)).bitLength()
                        <= bytes.length * Byte.SIZE - prefixLength;
    }
}
