package dev.postern.archive;

import com.zaxxer.hikari.pool.HikariPool;
import dev.postern.archive.api.ArchiveServer;
import dev.postern.archive.api.ClusterFacts;
import dev.postern.archive.store.Backups;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.Retention;
import dev.postern.archive.store.RunWriter;
import dev.postern.common.RunFailure;
import dev.postern.common.net.JdkNetworking;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import org.flywaydb.core.api.FlywayException;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Without arguments, this serves the archive. {@code kubectl exec} runs its other commands beside the server. */
public final class Main {
    private static final Logger LOG = LoggerFactory.getLogger(Main.class);
    private static final int PORT = 8080;
    private static final Duration RETENTION_INTERVAL = Duration.ofMinutes(1);
    private static final String USAGE = "usage: postern-archive backup > FILE | restore < FILE | reassign NAMESPACE";

    private Main() {}

    public static void main(String[] args) throws InterruptedException {
        JdkNetworking.configure();
        ArchiveConfig config = ArchiveConfig.from(System.getenv());
        try (Database database = config.openDatabase()) {
            List<String> words = List.of(args);
            if (words.isEmpty()) {
                serve(config, database);
            } else if (words.equals(List.of("backup"))) {
                backup(database);
            } else if (words.equals(List.of("restore"))) {
                restore(database);
            } else if (words.size() == 2 && words.getFirst().equals("reassign")) {
                reassign(database, words.getLast());
            } else {
                throw new RunFailure(USAGE);
            }
        } catch (RunFailure
                | IOException
                | JdbiException
                | FlywayException
                | HikariPool.PoolInitializationException
                | KubernetesClientException e) {
            System.err.println("error: " + RunFailure.describe(e));
            System.exit(1);
        }
        System.exit(0);
    }

    private static void serve(ArchiveConfig config, Database database)
            throws IOException, InterruptedException, RunFailure {
        Retention retention = new Retention(database, config.maxAge(), config.maxBytes(), InstantSource.system());
        try (ArchiveServer server = new ArchiveServer(
                database, cluster(), config.operator(), config.signIn(), InstantSource.system(), null, PORT)) {
            LOG.info(
                    "The archive uses {}, and listens on port {}",
                    database.status().database(),
                    server.port());
            while (true) {
                try {
                    retention.apply();
                } catch (JdbiException e) {
                    LOG.warn("Could not remove old records, and will try again: {}", Database.describe(e));
                }
                Thread.sleep(RETENTION_INTERVAL);
            }
        }
    }

    private static void backup(Database database) throws IOException {
        Path file = Files.createTempFile("backup", ".db");
        try (OutputStream out = new FileOutputStream(FileDescriptor.out)) {
            long runs = Backups.write(database, file);
            Files.copy(file, out);
            System.err.println("Runs in the backup: " + runs + ". Bytes: " + Files.size(file) + ".");
        } finally {
            Files.delete(file);
        }
    }

    private static void restore(Database database) throws RunFailure, IOException {
        Path file = Files.createTempFile("restore", ".db");
        try {
            Files.copy(System.in, file, StandardCopyOption.REPLACE_EXISTING);
            System.err.println(
                    "Runs added: " + Backups.restore(file, database) + ". The archive already had any others.");
        } finally {
            Files.delete(file);
        }
    }

    private static void reassign(Database database, String namespace) throws RunFailure {
        String uid;
        try {
            uid = cluster()
                    .namespace(namespace)
                    .orElseThrow(() -> new RunFailure("there is no namespace " + namespace))
                    .uid();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                throw e;
            }
            throw new RunFailure("this release does not watch a namespace " + namespace
                    + ". Check the name, and the chart's watchNamespaces");
        }
        System.err.println("Runs that the readers of " + namespace + " can now see: "
                + new RunWriter(database, InstantSource.system()).reassign(namespace, uid) + ".");
    }

    private static ClusterFacts cluster() {
        return ClusterFacts.of(new KubernetesClientBuilder().build());
    }
}
