package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.protocol.plan.AgentPlan;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a model is told besides the prompt: how its work is delivered, and the repository's instruction files. */
final class AgentInstructions {
    private static final List<String> INSTRUCTION_FILES = List.of("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md");
    private static final int MAX_FILE_BYTES = 128 << 10;

    private AgentInstructions() {}

    static String compose(
            Path directory, @Nullable List<String> allowedHosts, AgentPlan.@Nullable Delivery delivery, boolean hasGit)
            throws IOException {
        StringBuilder text = new StringBuilder("You are running unattended: no one can answer a question.\n");
        if (allowedHosts != null) {
            text.append(networkInstructions(allowedHosts));
        }
        if (delivery != null) {
            text.append(deliveryInstructions(delivery, hasGit));
        }
        Path clone = directory.toRealPath();
        Set<Path> seen = new HashSet<>();
        for (String name : INSTRUCTION_FILES) {
            Optional<Path> file = resolveInside(clone, name).filter(seen::add);
            if (file.isPresent()) {
                try (InputStream in = Files.newInputStream(file.get())) {
                    text.append("\n# The repository's ").append(name).append("\n\n");
                    text.append(new String(in.readNBytes(MAX_FILE_BYTES), UTF_8))
                            .append('\n');
                }
            }
        }
        return text.toString();
    }

    private static String networkInstructions(List<String> allowedHosts) {
        return "\n# The network\n\nLocal TCP over IPv4 works. "
                + (allowedHosts.isEmpty()
                        ? "No host outside this machine can be reached."
                        : "Outside this machine, only these hosts can be reached, through the proxy in HTTPS_PROXY: "
                                + String.join(", ", allowedHosts) + ".")
                + " A request to any other host fails, usually with status 403. Do not retry it or look for another way out. If your task needs that host, name it in your summary.\n";
    }

    private static String deliveryInstructions(AgentPlan.Delivery delivery, boolean hasGit) {
        String uncommitted = delivery.commitChanges() ? "is committed for you." : "is not delivered.";
        String how = hasGit
                ? "Commit your changes on the current branch, on top of the commits that it has. What you leave uncommitted "
                        + uncommitted
                : "There is no git here. Leave your changes in the working tree, and they will be committed for you.";
        return """

                # How your work is delivered

                %s You have no git credential, so do not push, fetch or open a pull request. When you finish, \
                the commits are pushed to the branch %s and a pull request into %s is opened for you. \
                End with a short summary of what you changed and why, which becomes its description.

                %s""".formatted(
                        how, delivery.branches().head(), delivery.branches().base(), delivery.rules());
    }

    /** An instruction file may be a link to another file of the repository, but not to one outside it or in {@code .git}. */
    private static Optional<Path> resolveInside(Path clone, String name) throws IOException {
        if (!Files.isRegularFile(clone.resolve(name))) {
            return Optional.empty();
        }
        return Optional.of(clone.resolve(name).toRealPath())
                .filter(file -> file.startsWith(clone) && !file.startsWith(clone.resolve(".git")));
    }
}
