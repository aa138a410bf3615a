package dev.postern.agents.opencode;

import dev.postern.protocol.model.ModelApi;
import java.util.Optional;
import java.util.stream.Stream;

/** A model as opencode names it. */
record OpencodeModel(String provider, String name) {
    static OpencodeModel parse(String id) {
        String[] parts = id.split("/", 2);
        return new OpencodeModel(parts[0], parts[1]);
    }

    static OpencodeModel of(ModelApi api, String name) {
        return new OpencodeModel(providerOf(api), name);
    }

    String id() {
        return provider + "/" + name;
    }

    /** Empty for a provider that the gateway does not support. */
    Optional<ModelApi> api() {
        return Stream.of(ModelApi.values())
                .filter(api -> providerOf(api).equals(provider))
                .findFirst();
    }

    private static String providerOf(ModelApi api) {
        return switch (api) {
            case ANTHROPIC -> "anthropic";
            case OPENAI -> "openai";
            case GEMINI -> "google";
        };
    }
}
