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
    private static final Pattern UNKNOWN_PART = Pattern.compile("[A-Z][A-Z_]*-?");
    private static final Pattern LOOPBACK = Pattern.compile("(localhost|127\\.[\\d.]+)(:\\d+)?");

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
                        .map(template -> fillIn(template, variables))
                        .toList()));
    }

    /** A variable that is not set, or that cannot be a part of a host name, is replaced with its name. */
    private static String fillIn(String template, Map<String, String> variables) {
        String host = VARIABLE.matcher(template).replaceAll(reference -> {
            String value = variables.getOrDefault(reference.group(1), "");
            return value.matches("[a-z\\d-]+") ? value : reference.group(1);
        });
        // Google's global region has no prefix.
        return host.replaceFirst("^global-", "");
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
        if (LOOPBACK.matcher(needed).matches() || rules.stream().anyMatch(rule -> mayAllow(rule, needed))) {
            return Optional.empty();
        }
        return Optional.of("the agent must be allowed to reach that provider. Add to the recipe: network: { allow: ["
                + hosts.stream().map(Json::write).collect(Collectors.joining(", ")) + "] }"
                + (hasUnknownPart(needed) ? ", and replace what is in capitals" : "")
                + ". If its credentials come from a metadata server, add instead: network: { unrestricted: true }");
    }

    private static boolean mayAllow(HostRule rule, String host) {
        String candidates = UNKNOWN_PART.matcher(host.replace(".", "\\.")).replaceAll(".*");
        return (hasUnknownPart(host) && rule.toString().matches(candidates))
                || Destination.parse(host, Destination.HTTPS_PORT)
                        .filter(rule::matches)
                        .isPresent();
    }

    private static boolean hasUnknownPart(String host) {
        return UNKNOWN_PART.matcher(host).find();
    }
}
