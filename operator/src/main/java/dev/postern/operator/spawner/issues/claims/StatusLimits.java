package dev.postern.operator.spawner.issues.claims;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.Json;
import dev.postern.crds.spawner.SpawnerStatus;
import dev.postern.operator.spawner.SpawnerStore;
import java.util.stream.Stream;

/** Keeps a spawner's status, for all of its repositories together, within the 1.5 MiB that etcd allows for one object. */
public record StatusLimits(SpawnerStore store) {
    /** It continues a sentence after "because". */
    public static final String FULL_REASON =
            "the AgentSpawner's status has no room for another issue. Close some of the issues or pull requests that it watches";

    /** The rest is left for the existing claims, which grow with each review and run. */
    private static final int MAX_BYTES = 1_000_000;

    /** Beyond this, a label waits on its issue until its run can start. */
    private static final int MAX_CLAIMS_TO_QUEUE = 1000;

    /** Anyone can write a command, so beyond this those of outsiders are not stored. */
    private static final int MAX_STORED_COMMANDS = 1000;

    public boolean hasRoomForClaim() {
        return Json.write(wholeStatus()).getBytes(UTF_8).length < MAX_BYTES;
    }

    /** Whether to store a claim that only waits for its turn. */
    public boolean mayQueue() {
        return wholeStatus().claims().count() < MAX_CLAIMS_TO_QUEUE;
    }

    public boolean hasRoomForIgnoredCommand() {
        SpawnerStatus status = wholeStatus();
        return Stream.concat(
                                Stream.ofNullable(status.commands()),
                                status.repos().stream().flatMap(repo -> Stream.ofNullable(repo.commands())))
                        .mapToInt(commands -> commands.handled().size())
                        .sum()
                < MAX_STORED_COMMANDS;
    }

    /** {@link SpawnerStore#status} may show only one repository. */
    private SpawnerStatus wholeStatus() {
        return requireNonNullElse(store.spawner().getStatus(), SpawnerStatus.NONE);
    }
}
