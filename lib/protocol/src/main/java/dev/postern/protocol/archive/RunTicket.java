package dev.postern.protocol.archive;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operator notes on a run's Job for the archive, so that a later leader knows it too.
 *
 * @param model empty for a redelivery
 * @param title of the pull request; empty if the agent writes a part of it
 * @param repos every repository that the run reads or writes, as owner/name in lower case. One that is not known to be on
 *     {@code forge} appears as a text that is no repository's name.
 */
public record RunTicket(String model, String forge, String repo, String title, List<String> repos, List<Token> tokens) {
    public static final RunTicket NONE = new RunTicket("", "", "", "", List.of(), List.of());

    public RunTicket {
        repos = requireNonNullElse(repos, List.of());
    }

    /** @param readsRun for a token that only downloads: the uid of the run whose work it reads */
    public record Token(
            String hash, String container, @Nullable String readsRun) {}
}
