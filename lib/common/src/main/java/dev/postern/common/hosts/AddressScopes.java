package dev.postern.common.hosts;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Tells the addresses of the internet from those of the cluster's own networks.
 *
 * @param privateRanges the ranges that look public but are not
 */
public record AddressScopes(List<AddressRange> privateRanges) {
    /** Loopback, link-local and multicast addresses, and the clouds' metadata servers outside those. */
    private static final List<AddressRange> LOCAL = ranges(
            "0.0.0.0/8 127.0.0.0/8 169.254.0.0/16 224.0.0.0/3 168.63.129.16/32 100.100.100.200/32 192.0.0.192/32 ::/96 fe80::/10 ff00::/8 fd00:ec2::/32 fd20:ce::254/128");

    /** The last is Teredo, whose addresses stand for IPv4 addresses of any kind. */
    private static final List<AddressRange> PRIVATE =
            ranges("10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15 2001::/32");

    private static final AddressRange GLOBAL_IPV6 = AddressRange.parse("2000::/3");
    private static final AddressRange NAT64 = AddressRange.parse("64:ff9b::/96");
    private static final AddressRange SIX_TO_FOUR = AddressRange.parse("2002::/16");

    public enum Scope {
        PUBLIC,
        /** Only a host that is allowed by its exact name or address may have it. */
        PRIVATE,
        /** No allowed host may have it. */
        LOCAL
    }

    public static AddressScopes of(List<String> privateCidrs) {
        return new AddressScopes(privateCidrs.stream().map(AddressRange::parse).toList());
    }

    private static List<AddressRange> ranges(String cidrs) {
        return Stream.of(cidrs.split(" ")).map(AddressRange::parse).toList();
    }

    public Scope scopeOf(InetAddress address) {
        if (NAT64.contains(address) || SIX_TO_FOUR.contains(address)) {
            return scopeOf(embeddedIpv4(address, NAT64.contains(address) ? 12 : 2));
        }
        if (isIn(LOCAL, address)) {
            return Scope.LOCAL;
        }
        boolean isPrivate = isIn(PRIVATE, address)
                || isIn(privateRanges, address)
                || (address instanceof Inet6Address && !isKnownToBePublic(address));
        return isPrivate ? Scope.PRIVATE : Scope.PUBLIC;
    }

    /** A cloud network's own IPv6 addresses are global too, so none counts as public until those have been listed. */
    private boolean isKnownToBePublic(InetAddress ipv6) {
        return GLOBAL_IPV6.contains(ipv6)
                && privateRanges.stream().map(AddressRange::network).anyMatch(GLOBAL_IPV6::contains);
    }

    private static boolean isIn(List<AddressRange> ranges, InetAddress address) {
        return ranges.stream().anyMatch(range -> range.contains(address));
    }

    private static InetAddress embeddedIpv4(InetAddress address, int offset) {
        return InetAddress.ofLiteral(IntStream.range(offset, offset + 4)
                .mapToObj(index -> Integer.toString(Byte.toUnsignedInt(address.getAddress()[index])))
                .collect(Collectors.joining(".")));
    }
}
