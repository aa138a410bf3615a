package dev.postern.cli.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.hosts.AddressRange;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import java.net.InetAddress;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;

/** Evaluates a NetworkPolicy's rules for TCP connections from a run's pod. */
record EgressPolicy(List<NetworkPolicyEgressRule> rules) {
    boolean allows(InetAddress address, int port) {
        return allows(
                OptionalInt.of(port),
                peer -> peer.getIpBlock() != null
                        && AddressRange.parse(peer.getIpBlock().getCidr()).contains(address)
                        && peer.getIpBlock().getExcept().stream()
                                .noneMatch(cidr -> AddressRange.parse(cidr).contains(address)));
    }

    /** A policy names the port of a Service's pods, which may differ from the Service's own, so any port counts. */
    boolean allowsNamespace(String namespace) {
        return allows(
                OptionalInt.empty(),
                peer -> peer.getNamespaceSelector() != null
                        && peer.getNamespaceSelector().getMatchExpressions().isEmpty()
                        && namespace.equals(peer.getNamespaceSelector()
                                .getMatchLabels()
                                .getOrDefault("kubernetes.io/metadata.name", namespace)));
    }

    private boolean allows(OptionalInt port, Predicate<NetworkPolicyPeer> isDestination) {
        return rules.stream()
                .anyMatch(rule -> (rule.getTo().isEmpty()
                                || rule.getTo().stream().anyMatch(isDestination))
                        && (port.isEmpty()
                                || rule.getPorts().isEmpty()
                                || rule.getPorts().stream().anyMatch(allowed -> covers(allowed, port.getAsInt()))));
    }

    private static boolean covers(NetworkPolicyPort allowed, int port) {
        Integer first = allowed.getPort() == null ? null : allowed.getPort().getIntVal();
        return requireNonNullElse(allowed.getProtocol(), "TCP").equals("TCP")
                && (first == null || (first <= port && port <= requireNonNullElse(allowed.getEndPort(), first)));
    }
}
