package dev.postern.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import dev.postern.archive.api.ArchiveServer;
import dev.postern.archive.api.ClusterFacts;
import dev.postern.archive.console.access.SignInSettings;
import dev.postern.archive.store.Database;
import dev.postern.archive.store.RunQueries;
import dev.postern.archive.store.RunScope;
import dev.postern.common.RunFailure;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.common.text.Text;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.RunLaunch;
import dev.postern.protocol.archive.RunSubmission;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.archive.RunTicket;
import dev.postern.protocol.archive.StoredWork;
import dev.postern.protocol.event.KeptWork;
import java.io.IOException;
import java.io.InputStream;
import java.net.MalformedURLException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The real archive on a port of the loopback interface. It stands in only for the API server's namespaces and signing key. */
public final class TestArchive implements ClusterFacts, AutoCloseable {
    public static final String OPERATOR = "system:serviceaccount:postern:postern";
    public static final Instant CREATED = Instant.parse("2026-01-01T00:00:00Z");

    public enum Kind {
        SQLITE,
        POSTGRESQL;

        public Database open(Path folder) throws RunFailure {
            return this == SQLITE
                    ? Database.sqlite(folder.resolve(UUID.randomUUID() + ".db"))
                    : Database.postgresql(TestPostgresql.newDatabase("127.0.0.1"));
        }
    }

    public final Database database;
    public volatile Instant now = CREATED;

    /** It applies from the next {@link #start}. */
    public SignInSettings signIn;

    private final Map<String, Namespace> recreated = new ConcurrentHashMap<>();
    private final ECKey key;
    private ArchiveServer server;

    /** An outgoing connection could take an ephemeral port while the archive is stopped. */
    private final int port = Server.freePort();

    public TestArchive(Database database) throws JOSEException, MalformedURLException {
        this.database = database;
        this.key = new ECKeyGenerator(Curve.P_256).keyID("key").generate();
        start();
    }

    /** After {@link #stop}, it listens on the same port again. */
    public void start() throws MalformedURLException {
        try {
            server = new ArchiveServer(database, this, OPERATOR, signIn, () -> now, "127.0.0.1", port);
        } catch (RunFailure e) {
            throw new IllegalStateException(e);
        }
    }

    public void stop() {
        server.close();
    }

    public URI url() {
        return URI.create("http://127.0.0.1:" + port);
    }

    @Override
    public String signingKeys() {
        return new JWKSet(key.toPublicJWK()).toString();
    }

    @Override
    public Optional<Namespace> namespace(String name) {
        return Optional.of(recreated.getOrDefault(name, new Namespace("uid-of-" + name, CREATED)));
    }

    public void recreateNamespace(String name, Instant at) {
        recreated.put(name, new Namespace(UUID.randomUUID().toString(), at));
    }

    @SuppressWarnings("JavaUtilDate")
    public String token(String subject, String audience, Instant issued) {
        try {
            SignedJWT token = new SignedJWT(
                    new JWSHeader.Builder(JWSAlgorithm.ES256).keyID("key").build(),
                    new JWTClaimsSet.Builder()
                            .subject(subject)
                            .audience(audience)
                            .issueTime(Date.from(issued))
                            .expirationTime(Date.from(issued.plus(Duration.ofHours(1))))
                            .build());
            token.sign(new ECDSASigner(key));
            return token.serialize();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    public ArchiveHttp with(String token) {
        return new ArchiveHttp(url(), token);
    }

    public ArchiveHttp operator() {
        return with(token(OPERATOR, ArchiveAccess.AUDIENCE, Instant.now()));
    }

    public ArchiveHttp reader(String namespace) {
        return with(token(
                "system:serviceaccount:" + namespace + ":" + ArchiveAccess.READER,
                ArchiveAccess.AUDIENCE,
                Instant.now()));
    }

    public RunQueries queries(String namespace) {
        return new RunQueries(
                database,
                RunScope.ofNamespace(namespace(namespace).orElseThrow().uid()));
    }

    public String text(String namespace, String run, String part) throws IOException {
        try (InputStream in = reader(namespace).get("/runs/" + run + "/parts/" + part)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** A run in progress, whose uid is NAMESPACE-NAME. */
    public static RunSummary run(String namespace, String name) {
        return new RunSummary(
                namespace + "-" + name,
                namespace,
                name,
                "",
                "someone",
                "fixer",
                "",
                "sonnet",
                "https://forge.example/api/v1",
                "acme/app",
                "7",
                "",
                RunSummary.Outcome.RUNNING,
                "",
                0,
                0,
                false,
                CREATED.toString(),
                null,
                0,
                null,
                null);
    }

    public static RunSummary ended(RunSummary run) {
        return run.withOutcome(RunSummary.Outcome.SUCCEEDED).withEndedAt(run.createdAt());
    }

    /** The token of each container is UID-CONTAINER. */
    public void submit(RunSummary run, RunTicket.Token... moreTokens) throws IOException {
        operator()
                .post(
                        "/operator/runs",
                        List.of(new RunSubmission(
                                run.withHeld(run.reason().equals("WorkHeld")),
                                Yaml.parse("{ spec: { message: 'héllo 😀' } }"),
                                new RunLaunch(
                                        Yaml.parse("prompt: Fix it."),
                                        "station",
                                        "image",
                                        30,
                                        List.of(),
                                        20.0,
                                        "the prompt\0"),
                                Stream.concat(
                                                Stream.of("agent", "courier")
                                                        .map(container ->
                                                                podToken(run.uid() + "-" + container, container, null)),
                                                Stream.of(moreTokens))
                                        .toList(),
                                List.of(run.repo()),
                                false)));
    }

    public static RunTicket.Token podToken(String value, String container, String readsRun) {
        return new RunTicket.Token(Text.sha256(value.getBytes(UTF_8)), container, readsRun);
    }

    public void end(RunSummary run) throws IOException {
        submit(run.outcome() == RunSummary.Outcome.RUNNING ? ended(run) : run);
        operator().post("/operator/runs/" + run.uid() + "/close", List.of());
    }

    public void append(RunSummary run, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        with(run.uid() + "-agent").post("/pod/log?offset=0&last=true", bytes.length, out -> out.write(bytes));
    }

    public static void keep(ArchiveHttp as, String commit, byte[] bundle) throws IOException {
        byte[] line = new StoredWork(KeptWork.of("start", commit), "the summary").toLine();
        as.post("/pod/work", (long) line.length + bundle.length, out -> {
            out.write(line);
            out.write(bundle);
        });
    }

    @Override
    public void close() {
        stop();
        database.close();
    }
}
