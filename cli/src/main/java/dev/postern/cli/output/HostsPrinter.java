package dev.postern.cli.output;

import static java.util.stream.Collectors.joining;

import dev.postern.common.text.Json;
import dev.postern.crds.agent.AgentStatus;

/** Prints the hosts of a run that has ended, in a form to copy into its recipe. */
record HostsPrinter(Terminal terminal) {
    void print(AgentStatus.Network network) {
        if (!network.reached().isEmpty()) {
            terminal.println(
                    Terminal.Colour.FAINT,
                    "· the agent reached these hosts: network: { allow: ["
                            + network.reached().stream()
                                    .map(host -> Json.write(host.host()))
                                    .collect(joining(", ")) + "] }");
        }
        if (!network.refused().isEmpty()) {
            terminal.println(
                    Terminal.Colour.YELLOW,
                    "! The agent was refused these hosts. Add those that you trust to the recipe's list:");
            terminal.println("  network:");
            terminal.println("    allow:");
            network.refused().forEach(this::printEntry);
            terminal.println(
                    "  Keep the entries that the list has, or those of the chart's default, which it replaces. No wildcard covers a private address.");
        }
        if (network.unlisted() != null) {
            terminal.println(
                    Terminal.Colour.FAINT, "· " + network.unlisted() + " connections to further hosts are not listed");
        }
    }

    private void printEntry(AgentStatus.Host host) {
        terminal.println("      - " + Json.write(host.host()) + "  # refused"
                + (host.count() == 1 ? " once" : " " + host.count() + " times"));
    }
}
