package dev.postern.agents.gemini;

import dev.postern.agents.spi.ActivityReader;
import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.Capability;
import dev.postern.agents.spi.CliRun;
import dev.postern.agents.spi.ModelChoice;
import dev.postern.agents.spi.ModelFamily;
import dev.postern.agents.spi.ProviderHosts;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.agents.spi.RunContext;
import dev.postern.protocol.model.ModelApi;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Gemini CLI, for Google's models. */
public final class GeminiCli implements AgentCli {
    private static final String USE_VERTEX = "GOOGLE_GENAI_USE_VERTEXAI";

    @Override
    public String id() {
        return "gemini";
    }

    @Override
    public String title() {
        return "Gemini CLI";
    }

    @Override
    public Optional<ModelChoice> select(String modelId) {
        return ModelFamily.GOOGLE.select(this, modelId);
    }

    @Override
    public boolean isNamedByStartOf(String glob) {
        return ModelFamily.GOOGLE.isNamedByStartOf(glob);
    }

    @Override
    public Set<Capability> capabilities() {
        return Set.of(Capability.MODEL_CALLS, Capability.TURN_LIMIT, Capability.MCP_OVER_SSE);
    }

    @Override
    public List<String> optionalTools() {
        return List.of("WebSearch", "WebFetch");
    }

    @Override
    public Optional<ProviderSwitch> providerSwitch(Map<String, String> variables) {
        return ProviderSwitch.isOn(variables.get(USE_VERTEX))
                ? Optional.of(new ProviderSwitch(
                        USE_VERTEX,
                        List.of("GOOGLE_API_KEY", ModelApi.GEMINI.headersVariable()),
                        ProviderHosts.of(
                                variables,
                                List.of("GOOGLE_VERTEX_BASE_URL"),
                                List.of("{GOOGLE_CLOUD_LOCATION}-aiplatform.googleapis.com", "oauth2.googleapis.com"))))
                : Optional.empty();
    }

    @Override
    public CliRun newRun(RunContext context) {
        return new GeminiCliRun(this, context);
    }

    @Override
    public ActivityReader newActivityReader() {
        return new GeminiCliActivityReader();
    }
}
