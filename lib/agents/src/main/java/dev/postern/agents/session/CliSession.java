package dev.postern.agents.session;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import dev.postern.agents.spi.AgentCli;
import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.agents.spi.AgentTask;
import dev.postern.common.RunFailure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rounds of one CLI. Each round gets a new folder for its settings, so that none from the image or from the agent
 * applies. Only the conversation is carried over.
 */
public final class CliSession {
    private final AgentCli cli;
    private final AgentTask task;
    private final AgentEnvironment environment;
    private final List<String> conversationPaths;
    private @Nullable Path settings;

    /** @param conversationPaths the files and folders below its settings in which the CLI stores the conversation */
    public CliSession(AgentCli cli, AgentTask task, AgentEnvironment environment, List<String> conversationPaths) {
        this.cli = cli;
        this.task = task;
        this.environment = environment;
        this.conversationPaths = conversationPaths;
    }

    public AgentTask task() {
        return task;
    }

    public AgentEnvironment environment() {
        return environment;
    }

    /** Returns the folder for the settings of the round that begins. */
    public Path nextSettingsFolder() throws RunFailure, IOException {
        Path next = environment.newSettingsFolder(cli.id());
        if (settings != null) {
            moveConversation(settings, next);
        }
        settings = next;
        return next;
    }

    private void moveConversation(Path from, Path to) throws RunFailure, IOException {
        List<String> stored = conversationPaths.stream()
                .filter(path -> Files.exists(from.resolve(path), NOFOLLOW_LINKS))
                .toList();
        if (stored.isEmpty()) {
            throw new RunFailure("the session of " + cli.title() + " is missing from " + from
                    + ", so it cannot be resumed; tell the agent to leave its home directory in place");
        }
        for (String path : stored) {
            Files.createDirectories(requireNonNull(to.resolve(path).getParent()));
            Files.move(from.resolve(path), to.resolve(path));
        }
    }
}
