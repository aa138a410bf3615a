package dev.postern.agents.claude;

import dev.postern.agents.spi.ProviderSwitch;
import dev.postern.protocol.model.ModelApi;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A cloud that Claude Code calls directly, with that cloud's own credentials. */
enum CloudProvider {
    BEDROCK("AWS_\\w+"),
    VERTEX("GOOGLE_\\w+|CLOUD_ML_REGION|(ANTHROPIC_)?VERTEX_\\w+"),
    FOUNDRY("AZURE_\\w+|ANTHROPIC_FOUNDRY_\\w+"),
    MANTLE("AWS_\\w+"),
    ANTHROPIC_AWS("(ANTHROPIC_)?AWS_\\w+"),
    ANTHROPIC_GOOGLE_CLOUD("(ANTHROPIC_)?GOOGLE_\\w+");

    private final String ownVariables;

    CloudProvider(String ownVariables) {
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
                behindProxy ? ModelApi.ANTHROPIC.variables() : List.of(ModelApi.ANTHROPIC.headersVariable()));
    }
}
