package dev.postern.archive;

import static java.util.Objects.requireNonNull;

import dev.postern.archive.console.access.SignInSettings;
import dev.postern.archive.store.Database;
import dev.postern.common.RunFailure;
import io.fabric8.kubernetes.api.model.Quantity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The archive's settings, which the chart passes in variables.
 *
 * @param postgresqlUrl null for SQLite
 * @param signIn null unless people can sign in to the console with a forge
 * @param operator the user name of the operator's ServiceAccount
 */
record ArchiveConfig(
        @Nullable String postgresqlUrl,
        String operator,
        Duration maxAge,
        long maxBytes,
        @Nullable SignInSettings signIn) {
    private static final Path SQLITE_FILE = Path.of("/data/archive.db");

    static ArchiveConfig from(Map<String, String> variables) {
        return new ArchiveConfig(
                variables.get("POSTGRESQL_URL"),
                requireNonNull(variables.get("OPERATOR_USER")),
                Duration.ofDays(Long.parseLong(requireNonNull(variables.get("RETENTION_DAYS")))),
                Quantity.getAmountInBytes(new Quantity(requireNonNull(variables.get("RETENTION_SIZE"))))
                        .longValue(),
                SignInSettings.in(variables));
    }

    Database openDatabase() throws RunFailure {
        return postgresqlUrl == null ? Database.sqlite(SQLITE_FILE) : Database.postgresql(postgresqlUrl);
    }
}
