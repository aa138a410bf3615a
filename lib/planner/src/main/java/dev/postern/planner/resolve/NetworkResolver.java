package dev.postern.planner.resolve;

import static dev.postern.planner.problem.Problem.quoted;

import dev.postern.common.RunFailure;
import dev.postern.common.hosts.AddressScopes;
import dev.postern.common.hosts.Destination;
import dev.postern.common.hosts.HostRule;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.run.PodSettings;
import dev.postern.planner.run.ResolvedNetwork;
import dev.postern.protocol.plan.InitPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Works out which hosts a run may reach. */
final class NetworkResolver {
    private static final String GROUP = "group:";

    private final PodSettings.Egress chart;
    private final Problems problems;

    private NetworkResolver(PodSettings.Egress chart, Problems problems) {
        this.chart = chart;
        this.problems = problems;
    }

    static ResolvedNetwork resolve(
            Recipe recipe, List<InitPlan.Clone> repos, PodSettings.Egress chart, Problems problems) {
        Optional<Recipe.Network> own = Optional.ofNullable(recipe.network());
        NetworkResolver resolver = new NetworkResolver(chart, problems);
        Stream<HostRule> listed = own.map(Recipe.Network::allow)
                .map(allow -> ListEntry.of("network.allow", allow).stream()
                        .flatMap(entry -> resolver.expand(entry.field(), "network.allow", entry.value())))
                .orElseGet(() -> chart.allow().stream()
                        .flatMap(entry -> resolver.expand("network", "the chart's run.network.allow", entry)));
        return new ResolvedNetwork(
                own.map(Recipe.Network::unrestricted).orElse(chart.unrestricted()),
                listed.distinct().toList(),
                recipe.delivery() == null ? forges(repos) : List.of());
    }

    private Stream<HostRule> expand(String field, String list, String entry) {
        if (!entry.startsWith(GROUP)) {
            return parse(field, list, entry);
        }
        String name = entry.substring(GROUP.length()).strip();
        Map<String, List<String>> groups = chart.groups();
        if (groups == null) {
            // The group may have any host, so no check can find one missing.
            return Stream.of(new HostRule.AnyHttps());
        }
        List<String> hosts = groups.get(name);
        if (hosts == null) {
            problems.add(
                    Reason.UNKNOWN_HOST_GROUP,
                    field,
                    list + " names the group " + quoted(name) + ", but the chart's run.network.groups has "
                            + (groups.isEmpty()
                                    ? "none"
                                    : "only " + String.join(", ", new TreeSet<>(groups.keySet()))));
            return Stream.empty();
        }
        return hosts.stream().flatMap(host -> parse(field, "the chart's run.network.groups." + name, host));
    }

    private Stream<HostRule> parse(String field, String list, String entry) {
        try {
            HostRule rule = HostRule.parse(entry);
            if (rule instanceof HostRule.Exact(Destination allowed) && isLocal(allowed)) {
                throw new RunFailure(
                        "is a loopback or link-local address, which the proxy never connects to: the pod's own ports need no entry, and a metadata server needs network.unrestricted");
            }
            return Stream.of(rule);
        } catch (RunFailure e) {
            problems.add(Reason.INVALID_HOST, field, quoted(entry) + " in " + list + " " + e.explanation());
            return Stream.empty();
        }
    }

    private static boolean isLocal(Destination destination) {
        return destination
                .address()
                .map(address -> AddressScopes.of(List.of()).scopeOf(address) == AddressScopes.Scope.LOCAL)
                .orElse(destination.host().equals("localhost"));
    }

    private static List<HostRule> forges(List<InitPlan.Clone> repos) {
        return repos.stream()
                .map(repo -> repo.remote().url())
                .flatMap(url -> Stream.concat(Stream.of(url), ForgeKinds.hostedApiUrl(url).stream()))
                .flatMap(url -> Destination.of(url).stream())
                .<HostRule>map(HostRule.Exact::new)
                .distinct()
                .toList();
    }
}
