package dev.postern.cli.doctor;

import dev.postern.client.RecipeLookup;
import dev.postern.common.RunFailure;
import dev.postern.common.hosts.Destination;
import dev.postern.common.hosts.HostRule;
import dev.postern.common.net.Origin;
import dev.postern.common.net.ProxyAndTrust;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks that the chart's NetworkPolicy lets the gateway reach the hosts that a recipe allows. */
record NetworkChecks(KubernetesClient client, RecipeLookup recipes, CheckResults results) {
    private static final Pattern SERVICE = Pattern.compile("[^.]+\\.(?<namespace>[^.]+)\\.svc(\\..+)?");

    /** It stands for the servers behind a wildcard. It is reserved for documentation, and nothing is sent to it. */
    private static final InetAddress PUBLIC_ADDRESS = InetAddress.ofLiteral("198.51.100.1");

    void run(String name, List<HostRule> hosts) {
        if (!hosts.isEmpty()) {
            results.check("the NetworkPolicy lets " + name + " reach its hosts", () -> check(hosts));
        }
    }

    private void check(List<HostRule> hosts) throws RunFailure {
        EgressPolicy policy = policy().orElseThrow(
                        () -> CheckResults.Inconclusive.notTried("the chart has no NetworkPolicy for this namespace"));
        ProxyAndTrust network = new ProxyAndTrust(recipes.settings().pods().network());
        List<String> blocked = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        for (HostRule host : hosts) {
            Destination destination = host.sample();
            boolean isBehindProxy = !network.proxyFor(new Origin(
                            destination.port() == 80 ? "http" : "https", destination.host(), destination.port()))
                    .equals(Proxy.NO_PROXY);
            try {
                if (!isBehindProxy) {
                    missingEntry(policy, host)
                            .ifPresent(entry -> blocked.add(
                                    "it blocks " + host + ". Add " + entry + " to the chart's networkPolicy.allow"));
                }
            } catch (UnknownHostException _) {
                unknown.add(host.toString());
            }
        }
        if (!blocked.isEmpty()) {
            throw new RunFailure(String.join("\n", blocked));
        }
        if (!unknown.isEmpty()) {
            throw CheckResults.Inconclusive.unknown("this machine finds no address for " + String.join(", ", unknown));
        }
    }

    private Optional<EgressPolicy> policy() {
        return Optional.ofNullable(recipes.settings().networkPolicy())
                .or(() -> Optional.ofNullable(client.network()
                                .v1()
                                .networkPolicies()
                                .inNamespace(recipes.namespace())
                                .withName(recipes.settings().release() + "-runs")
                                .get())
                        .map(NetworkPolicy::getSpec))
                .map(spec -> new EgressPolicy(spec.getEgress()));
    }

    private static Optional<String> missingEntry(EgressPolicy policy, HostRule host) throws UnknownHostException {
        Destination destination = host.sample();
        int port = destination.port();
        if (!(host instanceof HostRule.Exact)) {
            return Optional.of("{ cidr: 0.0.0.0/0, port: " + port + " }")
                    .filter(_ -> !policy.allows(PUBLIC_ADDRESS, port));
        }
        Matcher service = SERVICE.matcher(destination.host());
        if (service.matches()) {
            return Optional.of("{ namespace: " + service.group("namespace") + " }")
                    .filter(_ -> !policy.allowsNamespace(service.group("namespace")));
        }
        List<InetAddress> addresses = List.of(InetAddress.getAllByName(destination.host()));
        InetAddress first = addresses.getFirst();
        return Optional.of("{ cidr: " + first.getHostAddress() + "/" + first.getAddress().length * Byte.SIZE
                        + ", port: " + port + " }")
                .filter(_ -> addresses.stream()
                        .noneMatch(address -> address.isLoopbackAddress() || policy.allows(address, port)));
    }
}
