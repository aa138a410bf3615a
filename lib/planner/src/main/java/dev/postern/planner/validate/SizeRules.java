package dev.postern.planner.validate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.postern.agents.spi.Capability;
import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.field.ArgumentLimits;
import dev.postern.planner.plan.AgentPlans;
import dev.postern.planner.plan.SinkPlans;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problem;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.resolve.RunResolver;
import dev.postern.planner.run.DeliverySettings;
import dev.postern.planner.run.ResolvedRecipe;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.plan.SinkPlan;
import java.util.Map;
import java.util.TreeMap;

/** Rejects text that would not fit into the plan Secret, a command's argument or an environment variable. */
public final class SizeRules {
    /** The Agent's field behind each variable that it can make too long. */
    private static final Map<String, String> AGENT_FIELDS =
            new TreeMap<>(Map.of("TASK_ID", "taskId", "TARGET_REPO", "targetRepo", "BRANCH_NAME", "branch"));

    /** A Secret holds 1 MiB, and the plans need the rest. */
    private static final int MAX_PROMPT_AND_FILES_BYTES = 960 << 10;

    private SizeRules() {}

    static void checkRecipe(ResolvedRecipe recipe, Problems problems) {
        for (ListEntry<String> argument :
                ListEntry.of("tool_config.command", recipe.agent().cli().command())) {
            ArgumentLimits.check(argument.field(), "an argument of tool_config.command", argument.value())
                    .ifPresent(problems::add);
        }
        recipe.agent()
                .environment()
                .agent()
                .values()
                .forEach((name, value) -> ArgumentLimits.checkVariable("resources.env", name, value)
                        .ifPresent(problems::add));
        DeliverySettings delivery = recipe.delivery();
        if (delivery != null && !problems.hasAt("delivery.policy")) {
            ArgumentLimits.checkVariable(
                            "delivery.policy",
                            AgentPlans.RULES_VARIABLE,
                            delivery.policy().describe())
                    .ifPresent(problems::add);
        }
    }

    static void checkRun(ResolvedRun run, Problems problems) {
        AGENT_FIELDS.forEach((name, field) -> {
            if (!problems.hasAt(field)) {
                ArgumentLimits.checkVariable(
                                field, name, requireNonNull(run.variables().get(name)))
                        .ifPresent(problems::add);
            }
        });
        checkPrompt(run.prompt(), run.recipe(), problems);
        long planBytes = run.prompt().getBytes(UTF_8).length
                + run.inputs().contents().values().stream()
                        .mapToLong(String::length)
                        .sum();
        if (planBytes > MAX_PROMPT_AND_FILES_BYTES && !problems.hasAt("prompt") && !problems.hasAt("files")) {
            problems.add(Problem.limitExceeded(
                    "files", "the prompt, together with the Base64 of files,", MAX_PROMPT_AND_FILES_BYTES, "bytes"));
        }
        if (!problems.hasAt("taskId")) {
            checkSinks(SinkPlans.source(run.identity()), run.recipe(), problems);
        }
    }

    /** The prompt and the sinks' plan are measured with an Agent's text in them. This measures the recipe's share alone. */
    public static void checkWithoutAgent(Recipe recipe, ResolvedRecipe resolved, Problems problems) {
        checkPrompt(recipe.prompt(), resolved, problems);
        checkSinks(new SinkPlan.Source("", "", null, ""), resolved, problems);
    }

    private static void checkPrompt(String prompt, ResolvedRecipe recipe, Problems problems) {
        if (!recipe.agent().model().has(Capability.MODEL_CALLS) && !problems.hasAt("model")) {
            ArgumentLimits.check("prompt", "the prompt, which exec takes as an argument,", prompt)
                    .ifPresent(problems::add);
        } else if (prompt.getBytes(UTF_8).length > RunResolver.MAX_PROMPT_BYTES) {
            problems.add(
                    Reason.PROMPT_TOO_LONG,
                    "prompt",
                    "the prompt is past the limit of 512 KiB (" + RunResolver.MAX_PROMPT_BYTES
                            + " bytes): shorten it, or the parameters that fill it");
        }
    }

    private static void checkSinks(SinkPlan.Source source, ResolvedRecipe recipe, Problems problems) {
        if (!recipe.sinks().isEmpty()) {
            ArgumentLimits.check(
                            "output.sinks",
                            "the sinks' configuration, which includes taskId and the chart's CA bundle,",
                            SinkPlan.VARIABLE + "=" + Json.write(SinkPlans.forAgent(source, recipe)))
                    .ifPresent(problems::add);
        }
    }
}
