package dev.postern.agents.spi;

import dev.postern.protocol.model.ModelApi;
import org.jspecify.annotations.Nullable;

/**
 * The CLI that a model id selects.
 *
 * @param model the id as that CLI takes it
 * @param api null if the CLI calls no model, or a provider that the gateway does not support
 */
public record ModelChoice(
        AgentCli cli, String model, @Nullable ModelApi api) {
    public boolean has(Capability capability) {
        return cli.capabilities().contains(capability);
    }

    public boolean usesSameCliAs(ModelChoice other) {
        return cli.id().equals(other.cli.id());
    }
}
