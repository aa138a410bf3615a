package dev.postern.planner.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.crds.AgentSource;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.IssueRun;
import dev.postern.planner.resolve.Placeholders;
import dev.postern.planner.resolve.ResolvedRun;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.resolve.SecretKey;
import dev.postern.planner.resolve.Variables;
import dev.postern.planner.validate.ArgumentLimits;
import dev.postern.protocol.plan.AgentPlan;
import dev.postern.protocol.plan.CliPlan;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.RepoName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The supervisor's plan and the prompt. */
final class AgentPlans {
    private static final int MAX_PROMPT_BYTES = 512 << 10;

    private AgentPlans() {}

    static AgentPlan plan(
            ResolvedRun resolved,
            CliPlan cli,
            List<InitPlan.Clone> clones,
            AgentPlan.@Nullable Delivery delivery,
            AgentPlan.@Nullable Gateway gateway)
            throws Refusal {
        RunRequest run = resolved.run();
        Variables given = resolved.environment().agent();
        return new AgentPlan(
                cli,
                clones.isEmpty() ? "" : clones.getFirst().path(),
                variables(run, given, clones, delivery),
                given.mapped(),
                given.station().stream()
                        .filter(variable -> SecretKey.of(variable).isPresent())
                        .map(Variables::nameOf)
                        .toList(),
                resolved.environment().withheld(),
                Duration.ofMinutes(run.station().deadlineMinutes()).toSeconds(),
                OutputPlans.plan(run.recipe().output()),
                delivery,
                gateway);
    }

    static String prompt(RunRequest run, ModelChoice choice) throws Refusal {
        String prompt = Placeholders.fill(
                        run.recipe().prompt(), run.spec().parameters(), UnaryOperator.identity(), MAX_PROMPT_BYTES)
                + IssueRun.issue(run)
                        .map(AgentSource.Issue::followUp)
                        .map(text -> "\n\n" + text)
                        .orElse("");

        if (!choice.has(Capability.MODEL_CALLS)) {

            return ArgumentLimits.checked("prompt", "the prompt, which exec takes as an argument,", prompt);
        }
        if (prompt.getBytes(UTF_8).length > MAX_PROMPT_BYTES) {
            throw new Refusal(
                    Reason.PROMPT_TOO_LONG,
                    "prompt",
                    "the prompt is past the limit of 512 KiB (" + MAX_PROMPT_BYTES + " bytes)");
        }
        return prompt;
    }

    private static Map<String, String> variables(
            RunRequest run, Variables given, List<InitPlan.Clone> clones, AgentPlan.@Nullable Delivery delivery)
            throws Refusal {
        Map<String, String> variables = new TreeMap<>(given.values());
        Optional<String> firstRepo =
                clones.stream().findFirst().map(clone -> clone.remote().name()).map(RepoName::toString);
        variables.putAll(Map.of(
                "AGENT_NAME", run.name(),
                "STATION_NAME", run.stationName(),
                "TASK_ID", requireNonNullElse(run.spec().taskId(), ""),
                "TARGET_REPO",
                        RunRequest.given(run.spec().targetRepo())
                                .or(() -> firstRepo)
                                .orElse(""),
                "BRANCH_NAME", run.branch(),
                "WORKSPACE_DIR", PodPaths.POD.workspace().toString()));
        if (delivery != null) {
            variables.put("DELIVERY_RULES", delivery.rules());
        }
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            ArgumentLimits.checked(
                    "resources.env",
                    "the variable " + variable.getKey(),
                    variable.getKey() + "=" + variable.getValue());
        }
        return variables;
    }
}
