package dev.postern.planner.run;

import dev.postern.common.hosts.HostRule;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the agent can reach outside its pod.
 *
 * @param listed the hosts that the recipe or the chart allows
 * @param forges the servers of the recipe's repositories, for an agent that has their credential
 */
public record ResolvedNetwork(boolean unrestricted, List<HostRule> listed, List<HostRule> forges) {
    /** Returns the hosts that a confined run may reach; empty for an unrestricted run. */
    public List<HostRule> rules() {
        return unrestricted
                ? List.of()
                : Stream.concat(listed.stream(), forges.stream()).distinct().toList();
    }

    public List<String> entries() {
        return rules().stream().map(HostRule::toString).toList();
    }

    /** Whether the agent can send data to any public server anyway. */
    public boolean isOpen() {
        return unrestricted || listed.contains(new HostRule.AnyHttps());
    }
}
