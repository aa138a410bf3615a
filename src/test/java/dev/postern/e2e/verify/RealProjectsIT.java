package dev.postern.e2e.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.PackageRegistry;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real build tools go from a failing first round to a pull request, with their downloads from servers of the test. */
class RealProjectsIT {
    private static final String ROOMY = "resources: { limits: { memory: 1Gi }, requests: { memory: 128Mi } }";

    /** This build has already downloaded everything that the sample project needs. */
    private static final Path MAVEN_REPOSITORY =
            jarOf(org.postgresql.Driver.class).resolve("../../../../..").normalize();

    private static Path jarOf(Class<?> type) {
        return Path.of(URI.create(
                type.getProtectionDomain().getCodeSource().getLocation().toString()));
    }

    private static String versionOf(Class<?> type) {
        return jarOf(type).getParent().getFileName().toString();
    }

    private static String versionOfPlugin(String name) throws IOException {
        return Pattern.compile("maven-" + name + "-plugin</artifactId>\\s*<version>(.*?)<")
                .matcher(Files.readString(Path.of("pom.xml")))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static Server.Response serveMavenRepository(Server.Request request) throws IOException {
        Path file =
                MAVEN_REPOSITORY.resolve(request.uri().getPath().substring(1)).normalize();
        return file.startsWith(MAVEN_REPOSITORY) && Files.isRegularFile(file)
                ? new Server.Response(200, Map.of(), Files.readString(file, ISO_8859_1))
                : Server.Response.json(404, Map.of());
    }

    private static String copy(String project) {
        return "cp -r " + Path.of("src/test/resources/projects", project).toAbsolutePath() + "/. .\n";
    }

    private static String mavenWithDatabase() {
        return """
                { initContainers: [{ name: db, image: '%s', restartPolicy: Always, startupProbe: { tcpSocket: { port: 5432 }, periodSeconds: 1, failureThreshold: 120 } }],
                  containers: [{ name: agent, image: '%s', %s }] }""".formatted(Cluster.stationImage("postgres"), Cluster.stationImage("maven"), ROOMY);
    }

    @Test
    @Extended
    void aMavenProjectWithADatabaseIsMended() throws IOException {
        try (Server registry = new Server(Cluster.ADDRESS, 0, RealProjectsIT::serveMavenRepository)) {
            String versions = "-Dresources=%s -Dcompiler=%s -Dsurefire=%s -Djunit=%s -Ddriver=%s"
                    .formatted(
                            versionOfPlugin("resources"),
                            versionOfPlugin("compiler"),
                            versionOfPlugin("surefire"),
                            versionOf(Test.class),
                            versionOf(org.postgresql.Driver.class));
            Scenario scenario = Scenario.withScriptAgent("""
                            if [ $AGENT_ROUND = 1 ]; then sum='count(*)'; else cat $AGENT_FEEDBACK; sum='sum(price)'; fi
                            sed -i "s/select .* from/select $sum from/" src/main/java/shop/Orders.java; git commit -qam 'Add up the prices'""")
                    .startingWith(copy("maven")
                            + "sed -i 's|REGISTRY|%s|' .mvn/settings.xml; printf '%%s\\n' %s >> .mvn/maven.config"
                                    .formatted(registry.url(), versions))
                    // Only the verifier's first setup needs to download, and the check then shows that its cache is
                    // warm.
                    .withSetup(
                            "[ -d ~/.m2/repository ] || [ -n \"$DELIVERY_RULES\" ] || mvn test -Dmaven.test.failure.ignore")
                    .withCheck("mvn --offline test")
                    .allowing(registry.url())
                    .patchRecipe(
                            "{ maxRounds: 2, resources: { env: [{ name: JAVA_TOOL_OPTIONS, value: '-XX:TieredStopAtLevel=1' }] } }")
                    .patchPod(mavenWithDatabase());

            AgentStatus mended = scenario.start().awaitEnd();

            AgentRun.assertSucceeded(mended);
            assertThat(mended.output()).contains("OrdersTest.totalAddsUpThePrices", "expected: <12> but was: <2>");
            assertThat(mended.rounds()).isEqualTo(2);
            assertThat(scenario.repo.file(scenario.branch(), "src/main/java/shop/Orders.java"))
                    .contains("sum(price)");
        }
    }

    @Test
    @Extended
    void redeliveredWorkIsCheckedWithTheStationsSidecarsAndHosts() {
        try (Server registry = new Server(Cluster.ADDRESS, 0, _ -> Server.Response.text(200, "text/plain", ""))) {
            Scenario scenario = Scenario.withScriptAgent(Scenario.COMMIT + "; exit 1")
                    .withSetup("curl -fsS " + registry.url())
                    .withCheck("test -f a.txt; bash -c ': </dev/tcp/127.0.0.1/5432'")
                    .allowing(registry.url())
                    .patchPod(mavenWithDatabase());
            assertThat(scenario.runToEnd().holdsKeptWork()).isTrue();

            AgentStatus status = scenario.redeliver().awaitEnd();

            AgentRun.assertSucceeded(status);
            assertThat(status.checks()).map(AgentStatus.Check::passed).containsExactly(true);
            assertThat(status.network().reached()).hasSize(1);
        }
    }

    @Test
    void anNpmProjectIsMendedAndItsDependenciesAreNotDelivered(@TempDir Path folder) throws Exception {
        PrivateCa ca = PrivateCa.create(folder, Cluster.ADDRESS);
        try (Server registry = new Server(Cluster.ADDRESS, 0, ca.server(), new PackageRegistry())) {
            String url = registry.url().replace(Cluster.ADDRESS, PrivateCa.HOST);
            Scenario scenario = Scenario.withScriptAgent("""
                            test -f node_modules/p1/package.json
                            if [ $AGENT_ROUND = 1 ]; then sed -i 's/return 0/return prices.length/' total.js
                            else cat $AGENT_FEEDBACK; sed -i 's/prices.length/prices.reduce((a, b) => a + b, 0)/' total.js; fi""")
                    .startingWith(copy("npm")
                            + "echo registry=%s/npm/ >> .npmrc; echo '%s' > ca.pem".formatted(url, ca.pem()))
                    .withSetup("npm install --prefer-offline")
                    .withCheck("npm test")
                    .allowing(url)
                    .patchRecipe("maxRounds: 2")
                    .patchPod(
                            "{ hostAliases: [{ ip: %s, hostnames: [%s] }], containers: [{ name: agent, image: '%s', %s }] }"
                                    .formatted(Cluster.ADDRESS, PrivateCa.HOST, Cluster.stationImage("node"), ROOMY));

            AgentStatus status = scenario.runToEnd();

            AgentRun.assertSucceeded(status);
            assertThat(status.rounds()).isEqualTo(2);
            assertThat(status.output()).contains("adds up the prices", "2 !== 12");
            assertThat(scenario.repo.inFreshClone("git log --format= --name-only main..origin/" + scenario.branch()))
                    .isEqualTo("total.js");
            // The agent's container and the verifier each download it once, and both rounds find it in the verifier's
            // cache.
            assertThat(registry.requests())
                    .filteredOn(request -> request.uri().getPath().endsWith(".tgz"))
                    .hasSize(2);
        }
    }
}
