package dev.postern.common.net;

import dev.postern.common.hosts.AddressRange;
import java.net.InetAddress;
import java.util.List;
import java.util.Locale;

/** Evaluates the entries of {@code NO_PROXY}, in the forms that curl and Go accept. */
final class NoProxy {
    private NoProxy() {}

    static boolean exempts(List<String> entries, Origin origin) {
        return entries.stream().anyMatch(entry -> exempts(entry.toLowerCase(Locale.ROOT), origin));
    }

    private static boolean exempts(String entry, Origin origin) {
        String host = origin.host().replaceAll("[\\[\\]]", "");
        if (entry.contains("/")) {
            return isInRange(host, entry);
        }
        String domain = entry.replaceFirst("^([^:]+|\\[.+]):" + origin.port() + "$", "$1")
                .replaceFirst("^\\*?\\.", "")
                .replaceAll("[\\[\\]]", "");
        return domain.equals("*") || host.equals(domain) || host.endsWith("." + domain);
    }

    /** A range applies only to a host that is written as an address, so that no name is looked up. */
    private static boolean isInRange(String host, String cidr) {
        try {
            return AddressRange.parse(cidr).contains(InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException _) {
            return false;
        }
    }
}
