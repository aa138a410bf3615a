package dev.postern.archive.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.postern.archive.console.Console;
import dev.postern.archive.console.access.SignInSettings;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.PartStore;
import dev.postern.archive.store.PullRequestStore;
import dev.postern.archive.store.ResourceStore;
import dev.postern.archive.store.RunWriter;
import dev.postern.common.RunFailure;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.net.MalformedURLException;
import java.time.InstantSource;
import java.time.format.DateTimeParseException;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the archive's API and the console. */
public final class ArchiveServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ArchiveServer.class);

    private final Javalin server;

    /**
     * @param operator the user name of the operator's ServiceAccount
     * @param signIn null unless people can sign in with a forge
     * @param host null for every address
     */
    public ArchiveServer(
            Database database,
            ClusterFacts cluster,
            String operator,
            @Nullable SignInSettings signIn,
            InstantSource clock,
            @Nullable String host,
            int port)
            throws MalformedURLException, RunFailure {
        Callers callers = new Callers(cluster, operator);
        PartStore parts = new PartStore(database, clock);
        Console console = new Console(database, parts, callers::readerOf, signIn, clock);
        server = Javalin.create(config -> {
                    config.startup.showJavalinBanner = false;
                    config.startup.showOldJavalinVersionWarning = false;
                    config.concurrency.useVirtualThreads = true;
                    config.jetty.host = host;
                    config.jetty.port = port;
                    config.routes.get("/healthz", request -> request.status(HttpStatus.NO_CONTENT));
                    new PodRoutes(parts).addTo(config.routes);
                    new ReaderRoutes(callers, database, parts).addTo(config.routes);
                    new OperatorRoutes(
                                    callers,
                                    cluster,
                                    new RunWriter(database, clock),
                                    parts,
                                    new PullRequestStore(database, clock),
                                    new ResourceStore(database))
                            .addTo(config.routes);
                    console.addTo(config.routes);
                    config.routes.exception(
                            HttpResponseException.class,
                            (failure, request) ->
                                    request.status(failure.getStatus()).result(String.valueOf(failure.getMessage())));
                    config.routes.exception(Exception.class, ArchiveServer::sendFailure);
                })
                .start();
    }

    private static void sendFailure(Exception failure, Context request) {
        HttpStatus status = switch (failure) {
            case IllegalArgumentException _, DateTimeParseException _, JsonProcessingException _ ->
                HttpStatus.BAD_REQUEST;
            case PartStore.Superseded _ -> HttpStatus.CONFLICT;
            default -> HttpStatus.SERVICE_UNAVAILABLE;
        };
        String cause = failure instanceof JdbiException ofDatabase
                ? "the database failed: " + Database.describe(ofDatabase)
                : RunFailure.describe(failure);
        if (status == HttpStatus.SERVICE_UNAVAILABLE) {
            LOG.warn("{} {} failed: {}", request.method(), request.path(), cause);
        }
        request.status(status).result(cause);
    }

    public int port() {
        return server.port();
    }

    @Override
    public void close() {
        server.stop();
    }
}
