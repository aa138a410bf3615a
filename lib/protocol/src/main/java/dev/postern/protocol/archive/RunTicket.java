package dev.postern.protocol.archive;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the operator notes on a run's Job for the archive, so that a later leader knows it too.
 *
 * @param model empty for a redelivery
 */
public record RunTicket(String model, String forge, String repo, List<Token> tokens) {
    public static final RunTicket NONE = new RunTicket("", "", "", List.of());

    /** @param readsRun for a token that only downloads: the uid of the run whose work it reads */
    public record Token(
            String hash, String container, @Nullable String readsRun) {}
}
