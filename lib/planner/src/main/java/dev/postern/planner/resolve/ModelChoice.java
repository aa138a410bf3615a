package dev.postern.planner.resolve;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.planner.problem.Refusal;
import dev.postern.protocol.plan.ModelApi;
import dev.postern.protocol.plan.ModelCli;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The CLI that a model id picks.
 *
 * @param model as that CLI takes it
 * @param api null for a provider that the gateway cannot front
 */
public record ModelChoice(
        ModelCli.Kind kind, String model, @Nullable ModelApi api) {
    private static final String DEFAULT_MODEL = "claude-sonnet-4-6";

    /** Empty for {@code exec}. */
    static Optional<ModelChoice> of(@Nullable String named) throws Refusal {
        String model = RunRequest.given(named).orElse(DEFAULT_MODEL);
        checkId("model", model);
        String id = model.toLowerCase(Locale.ROOT);
        if (id.equals("exec")) {
            return Optional.empty();
        }
        if (id.contains("opencode")) {
            return Optional.of(opencode(model.replaceFirst("(?i)[-/:@]opencode$|opencode[-/:]?", "")));
        }
        ModelApi api = apiOf(id);
        ModelCli.Kind kind = switch (api) {
            case ANTHROPIC -> ModelCli.Kind.CLAUDE;
            case OPENAI -> ModelCli.Kind.CODEX;
            case GEMINI -> ModelCli.Kind.GEMINI;
        };
        return Optional.of(new ModelChoice(kind, model, api));
    }

    static void checkId(String field, String model) throws Refusal {
        if (!model.matches("[!-~]{1,500}")) {
            throw new Refusal(
                    Reason.INVALID_MODEL,
                    field,
                    "the model " + Json.write(Text.truncate(model, 100))
                            + " is not one word in ASCII, of 500 characters at most");
        }
    }

    private static ModelChoice opencode(String rest) {
        String model = rest.isEmpty() ? DEFAULT_MODEL : rest;
        String full = model.matches("[^/]+/.+")
                ? model
                : apiOf(model.toLowerCase(Locale.ROOT)).opencodeProvider() + "/" + model;
        return new ModelChoice(
                ModelCli.Kind.OPENCODE,
                full,
                ModelApi.ofOpencodeProvider(full.split("/", 2)[0]).orElse(null));
    }

    private static ModelApi apiOf(String id) {
        return id.contains("gemini")
                ? ModelApi.GEMINI
                : id.matches(".*codex.*|(gpt|o1|o3|o4).*") ? ModelApi.OPENAI : ModelApi.ANTHROPIC;
    }

    /** The other two have no limit of their own, so the gateway counts their calls. */
    public boolean countsItsTurns() {
        return kind == ModelCli.Kind.CLAUDE || kind == ModelCli.Kind.GEMINI;
    }
}
