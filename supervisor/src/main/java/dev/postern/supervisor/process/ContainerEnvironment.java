package dev.postern.supervisor.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.command.EnvironmentPlan;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.SinkPlan;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The variables of the agent's or the verifier's container, divided into those that untrusted code gets and those that it must not get.
 *
 * @param withheld the model's keys, headers and base URL
 */
public record ContainerEnvironment(AgentEnvironment agent, Map<String, String> withheld) {
    /** Reads {@code /proc/PID/environ} in Base64. */
    public static Map<String, String> decode(InputStream in) throws IOException {
        Map<String, String> variables = new HashMap<>();
        for (String entry : new String(Base64.getMimeDecoder().decode(in.readAllBytes()), UTF_8).split("\0")) {
            String[] parts = entry.split("=", 2);
            if (parts.length == 2) {
                variables.put(parts[0], parts[1]);
            }
        }
        return variables;
    }

    /**
     * Each of these sources overrides the one before it: the chart, the image and the Station, the recipe's {@code env},
     * and the recipe's secrets. Every secret value is added to the masker.
     */
    public static ContainerEnvironment assemble(
            Map<String, String> container, EnvironmentPlan plan, InitResult initResult, SecretMasker masker)
            throws RunFailure {
        Map<String, String> variables = new HashMap<>(initResult.network());
        Map<String, String> secretValues = new HashMap<>();
        WithheldVariables withheld = WithheldVariables.of(container, plan.withheld());
        container.forEach((name, value) -> {
            if (name.startsWith(EnvironmentPlan.SECRET_VARIABLE_PREFIX)) {
                secretValues.put(
                        name.substring(EnvironmentPlan.SECRET_VARIABLE_PREFIX.length()), Text.trimSecret(value));
            } else if (!name.equals(SinkPlan.VARIABLE)
                    && !name.equals(SinkPlan.POD_VARIABLE)
                    && !name.equals(ArchiveAccess.VARIABLE)
                    && !withheld.covers(name, value)) {
                variables.put(name, value);
            }
        });
        variables.putAll(plan.env());
        variables.putAll(initResult.tokens());
        AgentEnvironment withoutSecrets = new AgentEnvironment(variables, secretValues);
        AgentEnvironment agent = withoutSecrets.with(withoutSecrets.resolveSecrets(plan.secrets()));

        secretValues.values().forEach(masker::add);
        initResult.masked().forEach(masker::add);
        plan.stationSecrets().forEach(name -> masker.add(container.getOrDefault(name, "")));
        withheld.secrets().forEach(masker::add);
        ProxySettings.secretsIn(agent.variables()).forEach(masker::add);
        return new ContainerEnvironment(agent.with(ProxySettings.withSchemes(agent.variables())), withheld.variables());
    }

    /**
     * Points tools at the only way out of a closed network, or else at the company's proxy.
     *
     * @param proxy the gateway's; null if there is none
     */
    public static AgentEnvironment withProxy(AgentEnvironment environment, boolean isConfined, @Nullable URI proxy)
            throws IOException {
        return BuildToolProxies.configure(
                isConfined ? ProxySettings.onlyThrough(proxy, environment) : environment, isConfined);
    }

    /** Those of the named variables that were withheld, with their values. */
    public Map<String, String> withheldAmong(List<String> names) {
        return names.stream().filter(withheld::containsKey).collect(Collectors.toMap(name -> name, withheld::get));
    }
}
