package dev.postern.archive;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A real PostgreSQL server, which is started on first use and ends with the JVM. */
public final class TestPostgresql {
    private static final Map<String, String> SERVERS = new HashMap<>();

    /** A process that is collected would close its pipe. */
    private static final List<Process> RUNNING = new ArrayList<>();

    private TestPostgresql() {}

    /** Returns the URL of a new, empty database. */
    public static synchronized String newDatabase(String address) {
        String server = SERVERS.computeIfAbsent(address, TestPostgresql::start);
        String name = "d" + UUID.randomUUID().toString().replace("-", "");
        await().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(() -> {
            try (Connection connection =
                    DriverManager.getConnection("jdbc:postgresql://" + server + "/postgres", "postern", "p@ss:w/rd")) {
                connection.createStatement().execute("CREATE DATABASE " + name);
            }
        });
        return "postgresql://postern:p%40ss%3Aw%2Frd@" + server + "/" + name;
    }

    /** PostgreSQL refuses to run as root, so root is mapped to another user in a namespace of the server's own. */
    private static String start(String address) {
        try {
            int port;
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(address))) {
                port = free.getLocalPort();
            }
            Path folder = Files.createTempDirectory("postgresql");

            // The server stops, and its files are removed, when this process closes the pipe on the script's stdin.
            RUNNING.add(new ProcessBuilder("sh", "-c", """
            [ "$(id -u)" != 0 ] || set -- unshare --map-user 1000 --map-group 1000
            echo 'p@ss:w/rd' > password
            "$@" initdb --pgdata data --username postern --pwfile password --auth scram-sha-256 --encoding UTF8 --no-locale --no-sync
            echo 'host all all all scram-sha-256' >> data/pg_hba.conf
            "$@" postgres -D data -h %s -p %d -k '' -c fsync=off &
            cat >/dev/null; kill -QUIT $!; wait; rm -rf "$PWD"
            """.formatted(address, port))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("log").toFile())
                    .start());
            return address + ":" + port;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
