package dev.postern.agents.spi;

import dev.postern.protocol.model.ModelApi;
import java.util.Optional;
import java.util.stream.Stream;

/** A vendor's models, as recognised from their ids. An id that shows no other family is taken to be Anthropic's. */
public enum ModelFamily {
    GOOGLE(ModelApi.GEMINI, ".*gemini.*", "gemini"),
    OPENAI(ModelApi.OPENAI, ".*codex.*|(openai/)?(gpt|o[134]).*", "(openai/)?(codex|gpt|o[134])"),
    ANTHROPIC(ModelApi.ANTHROPIC, ".*", "claude");

    private final ModelApi api;
    private final String ids;
    private final String prefixes;

    ModelFamily(ModelApi api, String ids, String prefixes) {
        this.api = api;
        this.ids = "(?is)" + ids;
        this.prefixes = "(?i)(" + prefixes + ").*";
    }

    public static ModelFamily of(String modelId) {
        return Stream.of(values())
                .filter(family -> modelId.matches(family.ids))
                .findFirst()
                .orElseThrow();
    }

    public ModelApi api() {
        return api;
    }

    /** For a CLI that runs the models of this family, and no others. */
    public Optional<ModelChoice> select(AgentCli cli, String modelId) {
        return of(modelId) == this ? Optional.of(new ModelChoice(cli, modelId, api)) : Optional.empty();
    }

    public boolean isNamedByStartOf(String glob) {
        return glob.matches(prefixes);
    }
}
