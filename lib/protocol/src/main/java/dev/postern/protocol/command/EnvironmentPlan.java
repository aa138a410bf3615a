package dev.postern.protocol.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * How the environment of untrusted code is made from that of its container.
 *
 * @param env the recipe's variables and Postern's own
 * @param secrets by variable, the key of {@code agent-secrets}
 * @param stationSecrets the variables that the Station fills from Secrets, whose values are masked too
 * @param withheld the container's variables that are left out, because they hold a model's key or address
 */
public record EnvironmentPlan(
        Map<String, String> env, Map<String, String> secrets, List<String> stationSecrets, List<String> withheld) {
    public static final EnvironmentPlan EMPTY = new EnvironmentPlan(Map.of(), Map.of(), List.of(), List.of());

    /** This prefix and a key of {@code agent-secrets} name the variable in which the container gets that key's value. */
    public static final String SECRET_VARIABLE_PREFIX = "POSTERN_SECRET_";

    /** Returns the plan for a run whose branch init has chosen. */
    public EnvironmentPlan onBranch(String head) {
        Map<String, String> variables = new LinkedHashMap<>(env);
        variables.replace("BRANCH_NAME", head);
        return new EnvironmentPlan(variables, secrets, stationSecrets, withheld);
    }
}
