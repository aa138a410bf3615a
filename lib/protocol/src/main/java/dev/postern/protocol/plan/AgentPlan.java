package dev.postern.protocol.plan;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the supervisor does. The agent can read this, so it holds no secret.
 *
 * @param directory where the agent starts, relative to the workspace
 * @param env the recipe's variables, then ours
 * @param secrets by variable, the key of {@code agent-secrets}
 * @param stationSecrets the variables that the Station fills from Secrets, whose values are masked too
 * @param withheld the container's variables that the agent must not get, since they are a model's
 * @param delivery null for a run without delivery
 * @param gateway null for {@code exec}, and for a provider that the gateway cannot front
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
        @Nullable Delivery delivery,
        @Nullable Gateway gateway) {

    /** From SIGTERM to SIGKILL at the deadline. */
    public static final Duration GRACE = Duration.ofSeconds(10);

    /** The longest that the supervisor may take to find the work and bundle it. */
    public static final Duration BUNDLING = Duration.ofMinutes(2);

    /** The most that the gateway's last replies and the sinks' last call can add. */
    public static final Duration CLOSING = Duration.ofSeconds(20);

    /** With a key of {@code agent-secrets}, the variable in which its value reaches the supervisor. */
    public static final String CARRIER = "POSTERN_SECRET_";

    /** For a run whose branch init has renamed. */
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
                delivery.linePort());
        return new AgentPlan(
                cli,
                directory,
                variables,
                secrets,
                stationSecrets,
                withheld,
                deadlineSeconds,
                output,
                renamed,
                gateway);
    }

    /** @param rules the policy, in words */
    public record Delivery(Branches branches, Author author, boolean commitChanges, String rules, int linePort) {}

    /**
     * @param bypassRefusal why a provider switch must fail the run; null if the run may go round the gateway
     * @param holds the names of the variables that the operator gave to the gateway alone
     * @param caBundle the chart's
     */
    public record Gateway(
            ModelApi api, @Nullable String bypassRefusal, List<String> holds, String caBundle, int linePort) {}
}
