package dev.postern.archive.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.protocol.archive.ArchiveStatus;
import java.net.URLDecoder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.StatementExceptions;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;
import org.jspecify.annotations.Nullable;

/** A connection pool to a database in the current format. This is the only class that knows which kind it is. */
public final class Database implements AutoCloseable {
    private static final int CONNECTIONS = 8;

    /** The write-ahead log keeps up to 16 MiB of its file, so that deletions still fit into it when the disk is full. */
    private static final String SQLITE_OPTIONS =
            "?journal_mode=WAL&synchronous=FULL&foreign_keys=true&busy_timeout=10000&journal_size_limit=16777216";

    private final HikariDataSource pool;
    private final Jdbi jdbi;
    private final boolean isSqlite;

    /** SQLite has one writer at a time, and would make the others poll for their turn. */
    private final Lock sqliteWriter = new ReentrantLock(true);

    private volatile @Nullable String writeProblem;

    private Database(HikariConfig config, boolean isSqlite) {
        config.setMaximumPoolSize(CONNECTIONS);
        config.setMinimumIdle(1);
        config.setConnectionTimeout(10_000);
        this.pool = new HikariDataSource(config);
        this.isSqlite = isSqlite;
        this.jdbi = Jdbi.create(pool);
        // An error must not quote the texts of a run.
        jdbi.getConfig(StatementExceptions.class).setMessageRendering(StatementExceptions.MessageRendering.NONE);
        try {
            // A database that a later release has migrated is refused.
            Flyway.configure()
                    .dataSource(pool)
                    .ignoreMigrationPatterns(new String[0])
                    .load()
                    .migrate();
        } catch (FlywayException e) {
            pool.close();
            throw e;
        }
    }

    public static Database sqlite(Path file) {
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl("jdbc:sqlite:" + file + SQLITE_OPTIONS);
        return new Database(config, true);
    }

    /** @param url such as {@code postgresql://user:password@host:5432/name?sslmode=require} */
    public static Database postgresql(String url) throws RunFailure {
        Matcher parts = Pattern.compile("(?:jdbc:)?postgres(?:ql)?://(?:([^:/]*)(?::(.*))?@)?([^@/]+/\\S*)")
                .matcher(Text.trimSecret(url).strip());
        if (!parts.matches()) {
            throw new RunFailure("the PostgreSQL URL must have the form postgresql://USER:PASSWORD@HOST:PORT/DATABASE");
        }
        HikariConfig config = new HikariConfig();
        config.setJdbcUrl("jdbc:postgresql://" + parts.group(3));
        Optional.ofNullable(parts.group(1)).map(Database::decoded).ifPresent(config::setUsername);
        Optional.ofNullable(parts.group(2)).map(Database::decoded).ifPresent(config::setPassword);
        config.addDataSourceProperty("socketTimeout", "120");
        return new Database(config, false);
    }

    private static String decoded(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    public ArchiveStatus status() {
        return new ArchiveStatus(isSqlite ? "SQLite" : "PostgreSQL", writeProblem);
    }

    public <T> T read(Function<Handle, T> query) {
        return jdbi.withHandle(query::apply);
    }

    /** All queries see the same moment, and no writer waits for them. */
    void readSnapshot(Consumer<Handle> queries) {
        jdbi.useTransaction(
                isSqlite ? TransactionIsolationLevel.UNKNOWN : TransactionIsolationLevel.REPEATABLE_READ,
                queries::accept);
    }

    /** Runs one transaction. */
    public <T> T write(Function<Handle, T> change) {
        if (!isSqlite) {
            return inTransaction(change);
        }
        sqliteWriter.lock();
        try {
            return inTransaction(change);
        } finally {
            sqliteWriter.unlock();
        }
    }

    private <T> T inTransaction(Function<Handle, T> change) {
        try {
            T result = jdbi.inTransaction(change::apply);
            writeProblem = null;
            return result;
        } catch (JdbiException e) {
            writeProblem = describe(e);
            throw e;
        }
    }

    /** Returns the database's own message. */
    public static String describe(JdbiException failure) {
        Throwable deepest = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .filter(SQLException.class::isInstance)
                .reduce((_, later) -> later)
                .orElse(failure);
        return String.valueOf(deepest.getMessage()).lines().findFirst().orElse("");
    }

    @Override
    public void close() {
        pool.close();
    }
}
