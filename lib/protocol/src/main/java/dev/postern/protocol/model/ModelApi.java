package dev.postern.protocol.model;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A model API that the gateway supports, and the variables that configure its clients. */
public enum ModelApi {
    ANTHROPIC("https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS"),
    OPENAI("https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_CUSTOM_HEADERS"),
    GEMINI("https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL", "GEMINI_CLI_CUSTOM_HEADERS");

    public static final String SUBSCRIPTION_TOKEN_VARIABLE = "CLAUDE_CODE_OAUTH_TOKEN";

    private final String defaultBaseUrl;
    private final String baseUrlVariable;
    private final String headersVariable;

    ModelApi(String defaultBaseUrl, String baseUrlVariable, String headersVariable) {
        this.defaultBaseUrl = defaultBaseUrl;
        this.baseUrlVariable = baseUrlVariable;
        this.headersVariable = headersVariable;
    }

    public String defaultBaseUrl() {
        return defaultBaseUrl;
    }

    public String baseUrlVariable() {
        return baseUrlVariable;
    }

    /** Holds lines of {@code Name: value}. */
    public String headersVariable() {
        return headersVariable;
    }

    /** The variables that can hold a key, in the order in which a CLI prefers them. */
    public List<String> keyVariables() {
        return switch (this) {
            case ANTHROPIC -> List.of("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", SUBSCRIPTION_TOKEN_VARIABLE);
            case OPENAI -> List.of("CODEX_API_KEY", "OPENAI_API_KEY");
            case GEMINI -> List.of("GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY", "GOOGLE_API_KEY");
        };
    }

    /** The key variable that every CLI for this API reads. */
    public String standardKeyVariable() {
        return name() + "_API_KEY";
    }

    /** The name and value of the header that carries the key from this variable. */
    public Map.Entry<String, String> keyHeader(String variable, String key) {
        if (this == GEMINI) {
            return Map.entry("x-goog-api-key", key);
        }
        return variable.equals(ANTHROPIC.standardKeyVariable())
                ? Map.entry("x-api-key", key)
                : Map.entry("Authorization", "Bearer " + key);
    }

    /** Anthropic's paths start with the version, which some clients take as a part of the base URL. */
    public String normalizeBaseUrl(String url) {
        return this == ANTHROPIC ? url.replaceFirst("/v1/*$", "") : url;
    }

    /** Google answers a bad key with 400, and one that it has blocked with 403. */
    public static boolean rejectsKey(int status, String body) {
        return status == 401
                || (status == 400 && body.contains("\"API_KEY_INVALID\""))
                || (status == 403 && body.contains("reported as leaked"));
    }

    /** The variables that can hold a secret: the keys and the headers. */
    public List<String> credentials() {
        return Stream.concat(keyVariables().stream(), Stream.of(headersVariable))
                .toList();
    }

    public static List<String> allCredentials() {
        return Stream.of(values()).flatMap(api -> api.credentials().stream()).toList();
    }

    /** The variables that a gateway for this API takes: the credentials and the base URL. */
    public List<String> variables() {
        return Stream.concat(credentials().stream(), Stream.of(baseUrlVariable)).toList();
    }

    public boolean owns(String variable) {
        return variables().contains(variable);
    }
}
