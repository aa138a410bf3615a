package dev.postern.agents.claude;

import dev.postern.agents.spi.ProviderHosts;
import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.protocol.model.ModelApi;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A cloud that Claude Code calls directly, with that cloud's own credentials. */
enum CloudProvider {
    BEDROCK(
            "AWS_\\w+",
            "bedrock-runtime.{AWS_REGION}.amazonaws.com",
            "bedrock.{AWS_REGION}.amazonaws.com",
            "sts.{AWS_REGION}.amazonaws.com"),
    VERTEX(
            "GOOGLE_\\w+|CLOUD_ML_REGION|(ANTHROPIC_)?VERTEX_\\w+",
            "{CLOUD_ML_REGION}-aiplatform.googleapis.com",
            "oauth2.googleapis.com"),
    FOUNDRY("AZURE_\\w+|ANTHROPIC_FOUNDRY_\\w+", "{ANTHROPIC_FOUNDRY_RESOURCE}.services.ai.azure.com"),
    MANTLE("AWS_\\w+", "bedrock-mantle.{AWS_REGION}.api.aws"),
    ANTHROPIC_AWS("(ANTHROPIC_)?AWS_\\w+", "aws-external-anthropic.{AWS_REGION}.api.aws"),
    ANTHROPIC_GOOGLE_CLOUD("(ANTHROPIC_)?GOOGLE_\\w+", "HOST.googleapis.com");

    private final String ownVariables;

    @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
    private final List<String> hosts;

    CloudProvider(String ownVariables, String... hosts) {
        this.hosts = List.of(hosts);
        this.ownVariables = ownVariables;
    }

    static Stream<CloudProvider> enabledBy(Map<String, String> variables) {
        return Stream.of(values()).filter(cloud -> ProviderSwitch.isOn(variables.get(cloud.switchVariable())));
    }

    String switchVariable() {
        return "CLAUDE_CODE_USE_" + name();
    }

    boolean reads(String variable) {
        return variable.matches(ownVariables);
    }

    /** The CLI needs no Anthropic key, unless a proxy in front of the cloud signs the requests and takes one. */
    ProviderSwitch toSwitch(Map<String, String> variables) {
        boolean behindProxy = ProviderSwitch.isOn(variables.get("CLAUDE_CODE_SKIP_" + name() + "_AUTH"));
        return new ProviderSwitch(
                switchVariable(),
                behindProxy ? ModelApi.ANTHROPIC.variables() : List.of(ModelApi.ANTHROPIC.headersVariable()),
                ProviderHosts.of(variables, baseUrlVariables(), hosts));
    }

    private List<String> baseUrlVariables() {
        return switch (this) {
            case BEDROCK ->
                List.of("ANTHROPIC_BEDROCK_BASE_URL", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME", "AWS_ENDPOINT_URL");
            case MANTLE -> List.of("ANTHROPIC_BEDROCK_MANTLE_BASE_URL");
            default -> List.of("ANTHROPIC_" + name().replace("ANTHROPIC_", "") + "_BASE_URL");
        };
    }
}
