package dev.postern.agents.spi;

import dev.postern.common.hosts.Destination;
import dev.postern.common.hosts.HostRule;
import dev.postern.common.text.Json;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The servers of a provider that an agent CLI calls directly.
 *
 * @param hosts entries of {@code network.allow}, in which a word in capitals stands for a part that is not known. Only
 *     the first is certain to be needed.
 */
public record ProviderHosts(List<String> hosts) {
    public static final ProviderHosts UNKNOWN = new ProviderHosts(List.of("HOST"));

    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    /**
     * @param baseUrlVariables those that replace the first host, in the order in which the CLI prefers them
     * @param templates hosts in which {@code {NAME}} stands for a variable
     */
    public static ProviderHosts of(
            Map<String, String> variables, List<String> baseUrlVariables, List<String> templates) {
        Optional<Destination> named = baseUrlVariables.stream()
                .flatMap(name -> Stream.ofNullable(variables.get(name)))
                .flatMap(url -> serverOf(url).stream())
                .findFirst();
        return new ProviderHosts(named.map(server -> List.of(server.toString()))
                .orElseGet(() -> templates.stream()
                        .map(template -> VARIABLE.matcher(template)
                                .replaceAll(name -> Optional.ofNullable(variables.get(name.group(1)))
                                        .filter(value -> value.matches("[a-z\\d-]+"))
                                        .orElse(name.group(1))))
                        // Google's global region has no prefix.
                        .map(host -> host.replaceFirst("^global-", ""))
                        .toList()));
    }

    private static Optional<Destination> serverOf(String url) {
        try {
            return Destination.of(new URI(url.strip()));
        } catch (URISyntaxException _) {
            return Optional.empty();
        }
    }

    /** Returns what to add to a recipe that has these rules; empty if they may be enough. */
    public Optional<String> advice(List<HostRule> rules) {
        String needed = hosts.getFirst();
        boolean isAllowed = needed.matches("(localhost|127\\.[\\d.]+)(:\\d+)?")
                || rules.stream()
                        .anyMatch(rule -> (needed.matches(".*[A-Z].*")
                                        && rule.toString()
                                                .matches(needed.replace(".", "\\.")
                                                        .replaceAll("[A-Z_]+-?", ".*")))
                                || Destination.parse(needed, Destination.HTTPS_PORT)
                                        .filter(rule::matches)
                                        .isPresent());
        return isAllowed
                ? Optional.empty()
                : Optional.of(
                        "the agent must be allowed to reach that provider. Add to the recipe: network: { allow: ["
                                + hosts.stream().map(Json::write).collect(Collectors.joining(", ")) + "] }"
                                + (needed.matches(".*[A-Z].*") ? ", and replace what is in capitals" : "")
                                + ". If its credentials come from a metadata server, add instead: network: { unrestricted: true }");
    }
}
