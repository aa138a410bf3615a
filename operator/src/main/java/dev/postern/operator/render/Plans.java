package dev.postern.operator.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Recipe;
import dev.postern.crds.Resources;
import dev.postern.protocol.AgentPlan;
import dev.postern.protocol.Author;
import dev.postern.protocol.CourierPlan;
import dev.postern.protocol.InitPlan;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.RepoName;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each container of a run is told.
 *
 * @param courier null for a run without delivery
 */
record Plans(
        InitPlan init,
        AgentPlan agent,
        String prompt,
        @Nullable CourierPlan courier) {
    private static final int MAX_PROMPT_BYTES = 512 << 10;

    /** @param onOurImage whether the Station runs the agent image, which needs nothing staged */
    static Plans of(Run run, boolean onOurImage) throws Refusal {
        checkExecution(run.recipe());
        AgentPlan.Cli cli = Clis.choose(run);
        List<InitPlan.Clone> clones = Repos.clones(run);
        DeliverySpec delivery = run.recipe().delivery();
        CourierPlan courier = delivery == null ? null : Deliveries.plan(run, delivery, clones);
        if (courier != null) {
            clones.set(0, new InitPlan.Clone(courier.remote(), clones.getFirst().path(), courier.recipeRef(), null));
        }
        List<String> staged =
                onOurImage ? List.of() : cli instanceof AgentPlan.Exec ? List.of("runtime") : List.of("runtime", "cli");
        AgentPlan agent = new AgentPlan(
                cli,
                clones.isEmpty() ? "" : clones.getFirst().path(),
                variables(run, clones),
                secrets(run, cli),
                Duration.ofMinutes(run.station().deadlineMinutes()).toSeconds(),
                courier == null
                        ? null
                        : new AgentPlan.Delivery(courier.branches(), Author.DEFAULT, courier.linePort()));
        return new Plans(
                new InitPlan(clones, courier == null ? null : courier.branches(), Author.DEFAULT, staged),
                agent,
                prompt(run, cli),
                courier);
    }

    private static void checkExecution(Recipe recipe) throws Refusal {
        Recipe.Execution execution = requireNonNullElse(recipe.execution(), Recipe.Execution.INTERACTIVE);
        if (execution != Recipe.Execution.INTERACTIVE) {
            String name = execution.name().toLowerCase(Locale.ROOT);
            throw new Refusal(
                    "UnsupportedExecution",
                    recipe.delivery() == null
                            ? "execution " + name + " is not supported: use interactive"
                            : "delivery needs execution interactive, not " + name);
        }
    }

    private static String prompt(Run run, AgentPlan.Cli cli) throws Refusal {
        String prompt = Placeholders.fill(
                run.recipe().prompt(), run.spec().parameters(), UnaryOperator.identity(), MAX_PROMPT_BYTES);
        if (cli instanceof AgentPlan.Exec) {
            return Arguments.checked("the prompt, which exec takes as an argument,", prompt);
        }
        if (prompt.getBytes(UTF_8).length > MAX_PROMPT_BYTES) {
            throw new Refusal(
                    "PromptTooLong", "the prompt is past the limit of 512 KiB (" + MAX_PROMPT_BYTES + " bytes)");
        }
        return prompt;
    }

    private static Map<String, String> variables(Run run, List<InitPlan.Clone> clones) throws Refusal {
        Map<String, String> variables = new TreeMap<>();
        run.recipe().resources().env().forEach(variable -> variables.put(variable.name(), variable.value()));
        Optional<String> firstRepo =
                clones.stream().findFirst().map(clone -> clone.remote().name()).map(RepoName::toString);
        variables.putAll(Map.of(
                "AGENT_NAME", run.name(),
                "STATION_NAME", run.stationName(),
                "TASK_ID", requireNonNullElse(run.spec().taskId(), ""),
                "TARGET_REPO",
                        Run.given(run.spec().targetRepo()).or(() -> firstRepo).orElse(""),
                "BRANCH_NAME", run.branch(),
                "WORKSPACE_DIR", PodPaths.POD.workspace().toString()));
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            Arguments.checked("the variable " + variable.getKey(), variable.getKey() + "=" + variable.getValue());
        }
        return variables;
    }

    private static List<AgentPlan.SecretVariable> secrets(Run run, AgentPlan.Cli cli) {
        Resources resources = run.recipe().resources();
        Map<String, AgentPlan.SecretVariable> secrets = new LinkedHashMap<>();
        resources
                .secrets()
                .forEach(secret ->
                        secrets.put(secret.name(), new AgentPlan.SecretVariable(secret.name(), secret.ref(), true)));
        // A recipe that names its own login must not also get, and be billed on, the shared one.
        boolean hasLogin = Stream.concat(
                        secrets.keySet().stream(), resources.env().stream().map(Resources.Variable::name))
                .anyMatch(AgentPlan.Claude::isLogin);
        if (cli instanceof AgentPlan.Claude && !hasLogin) {
            AgentPlan.Claude.OWN_KEYS.forEach(key -> secrets.put(key, new AgentPlan.SecretVariable(key, key, false)));
        }
        return List.copyOf(secrets.values());
    }
}
