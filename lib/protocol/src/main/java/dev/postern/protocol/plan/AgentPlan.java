package dev.postern.protocol.plan;

import dev.postern.protocol.command.EnvironmentPlan;
import dev.postern.protocol.command.ShellStep;
import dev.postern.protocol.model.ModelApi;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the supervisor does. The agent can read this, so it holds no secret.
 *
 * @param directory where the agent starts, relative to the workspace
 * @param setup null if the agent's container runs none
 * @param allowedHosts null if the network is unrestricted
 * @param delivery null for a run without delivery
 * @param gateway null for a run that has none
 */
@RecordBuilder
public record AgentPlan(
        CliPlan cli,
        String directory,
        EnvironmentPlan environment,
        @Nullable ShellStep setup,
        List<SkillSource> skills,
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

    /** Returns the plan with the branches that init has chosen. */
    public AgentPlan onBranches(Branches chosen) {
        if (delivery == null) {
            return this;
        }
        return AgentPlanBuilder.builder(this)
                .environment(environment.onBranch(chosen.head()))
                .delivery(AgentPlanDeliveryBuilder.builder(delivery)
                        .branches(chosen)
                        .build())
                .build();
    }

    /**
     * @param rules the policy, as text for the agent
     * @param checks empty for a run without a verifier
     */
    @RecordBuilder
    public record Delivery(
            Branches branches,
            Author author,
            boolean commitChanges,
            String rules,
            List<ShellStep> checks,
            int maxRounds,
            int controlPort) {
        public boolean isVerified() {
            return !checks.isEmpty();
        }
    }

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
