package dev.postern.common.hosts;

import dev.postern.common.RunFailure;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;

/** Decides whether a run may reach a host, and at which of its addresses. */
public record AllowedHosts(List<HostRule> rules, AddressScopes scopes) {
    public static AllowedHosts parse(List<String> entries, List<String> privateCidrs) throws RunFailure {
        List<HostRule> rules = new ArrayList<>();
        for (String entry : entries) {
            rules.add(HostRule.parse(entry));
        }
        return new AllowedHosts(rules, AddressScopes.of(privateCidrs));
    }

    public boolean allows(Destination destination) {
        return rules.stream().anyMatch(rule -> rule.matches(destination));
    }

    /** Whoever controls a name under a wildcard also chooses its address, so only an exact rule leads to a private one. */
    public boolean allows(Destination destination, InetAddress address) {
        return switch (scopes.scopeOf(address)) {
            case PUBLIC -> allows(destination);
            case PRIVATE -> rules.contains(new HostRule.Exact(destination));
            case LOCAL -> false;
        };
    }
}
