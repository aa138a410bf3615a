package dev.postern.protocol.plan;

import dev.postern.protocol.model.ModelApi;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the supervisor does. The agent can read this, so it holds no secret.
 *
 * @param directory where the agent starts, relative to the workspace
 * @param env the recipe's variables and Postern's own
 * @param secrets by variable, the key of {@code agent-secrets}
 * @param stationSecrets the variables that the Station fills from Secrets, whose values are masked too
 * @param withheld the container's variables that the agent must not get, because they hold a model's key or address
 * @param allowedHosts null if the network is unrestricted
 * @param delivery null for a run without delivery
 * @param gateway null for a run that has none
 */
public record AgentPlan(
        CliPlan cli,
        String directory,
        Map<String, String> env,
        Map<String, String> secrets,
        List<String> stationSecrets,
        List<String> withheld,
        long deadlineSeconds,
        OutputPlan output,
        @Nullable List<String> allowedHosts,
        @Nullable Delivery delivery,
        @Nullable Gateway gateway) {

    /** The time between SIGTERM and SIGKILL at the deadline. */
    public static final Duration TERMINATION_GRACE = Duration.ofSeconds(10);

    /** The longest that the supervisor may take to find the work and bundle it. */
    public static final Duration BUNDLING_TIMEOUT = Duration.ofMinutes(2);

    /** The longest that the supervisor waits for the gateway's last replies and for the sinks. */
    public static final Duration SHUTDOWN_TIMEOUT = Duration.ofSeconds(20);

    /** This prefix and a key of {@code agent-secrets} name the variable in which the supervisor gets that key's value. */
    public static final String SECRET_VARIABLE_PREFIX = "POSTERN_SECRET_";

    /** Returns the plan for a run whose branch init has renamed. */
    public AgentPlan onBranch(String head) {
        if (delivery == null) {
            return this;
        }
        Map<String, String> variables = new LinkedHashMap<>(env);
        variables.replace("BRANCH_NAME", delivery.branches().head(), head);
        Delivery renamed = new Delivery(
                new Branches(head, delivery.branches().base()),
                delivery.author(),
                delivery.commitChanges(),
                delivery.rules(),
                delivery.controlPort());
        return new AgentPlan(
                cli,
                directory,
                variables,
                secrets,
                stationSecrets,
                withheld,
                deadlineSeconds,
                output,
                allowedHosts,
                renamed,
                gateway);
    }

    /** @param rules the policy, as text for the agent */
    public record Delivery(Branches branches, Author author, boolean commitChanges, String rules, int controlPort) {}

    /**
     * @param model null for {@code exec}, and for a provider that the gateway does not support
     * @param caBundle the chart's CA certificates
     */
    public record Gateway(@Nullable Model model, String caBundle, int controlPort) {}

    /**
     * @param bypassProblem why a provider switch must fail the run; null if the run may bypass the gateway
     * @param gatewayOnlyVariables the names of the variables that the operator gave to the gateway alone
     */
    public record Model(ModelApi api, @Nullable String bypassProblem, List<String> gatewayOnlyVariables) {}
}
