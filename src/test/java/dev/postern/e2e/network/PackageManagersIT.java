package dev.postern.e2e.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.Extended;
import dev.postern.e2e.fixtures.PackageRegistry;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.Server;
import dev.postern.kit.Yaml;
import java.net.URI;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each real tool installs from a registry on the node, with no setting for the proxy. */
@Extended
class PackageManagersIT {
    /** Only the test's certificate needs setting up. */
    private static final String TRUST = """
    cd /tmp; printf %s "$CA" > ca.pem
    export NODE_EXTRA_CA_CERTS=/tmp/ca.pem REQUESTS_CA_BUNDLE=/tmp/ca.pem CURL_CA_BUNDLE=/tmp/ca.pem
    if command -v keytool; then
      keytool -importcert -noprompt -file ca.pem -keystore trust -storepass secret
      export JAVA_TOOL_OPTIONS='-Djavax.net.ssl.trustStore=/tmp/trust -Djavax.net.ssl.trustStorePassword=secret -XX:TieredStopAtLevel=1'
    fi
    """;

    private static final String MAVEN = """
    echo '<project><modelVersion>4.0.0</modelVersion><parent><groupId>demo</groupId><artifactId>parent</artifactId><version>1</version></parent>
    <artifactId>a</artifactId><repositories><repository><id>central</id><url>'$REGISTRY'/maven</url></repository></repositories></project>' > pom.xml
    mvn --batch-mode --quiet --update-snapshots -Dmaven.repo.local=$(mktemp -d) validate""";

    @TempDir
    private static Path folder;

    private static PrivateCa ca;

    @AutoClose
    private static Server allowed;

    @AutoClose
    private static Server other;

    @BeforeAll
    static void startRegistries() throws Exception {
        ca = PrivateCa.create(folder, Cluster.ADDRESS);
        allowed = new Server(Cluster.ADDRESS, 0, ca.server(), new PackageRegistry());
        other = new Server(Cluster.ADDRESS, 0, ca.server(), new PackageRegistry());
    }

    static Stream<Arguments> tools() {
        return Stream.of(
                Arguments.argumentSet(
                        "npm",
                        "node",
                        "cd $(mktemp -d); npm install --no-audit --no-update-notifier --cache cache --registry $REGISTRY/npm/ p1"),
                Arguments.argumentSet(
                        "pip",
                        "toolchain",
                        "pip install --retries 1 --disable-pip-version-check --no-cache-dir --target $(mktemp -d) --index-url $REGISTRY/pypi demo"),
                Arguments.argumentSet("curl", "toolchain", "curl -fsS $REGISTRY/npm/p1"),
                Arguments.argumentSet("Maven", "maven", MAVEN),
                Arguments.argumentSet(
                        "Maven with settings of its own", "maven", "echo '<settings/>' > ~/.m2/settings.xml; " + MAVEN),
                Arguments.argumentSet("Maven with options of its own", "maven", "export MAVEN_OPTS=-Xmx200m; " + MAVEN),
                Arguments.argumentSet("Gradle", "toolchain", """
    cd $(mktemp -d); touch settings.gradle
    echo "repositories { maven { url = '$REGISTRY/maven' } }; configurations { lib }; dependencies { lib 'demo:lib:1@pom' }; println configurations.lib.files" > build.gradle
    gradle --quiet help"""));
    }

    private static String byName(Server registry) {
        return registry.url().replace(Cluster.ADDRESS, PrivateCa.HOST);
    }

    @ParameterizedTest
    @MethodSource("tools")
    void installsFromAnAllowedRegistryAndFailsClearlyForAnother(String image, String install) {
        AgentRun run = Scenario.withScriptAgent(
                        "%s for REGISTRY in %s %s; do (\n%s\n); echo \"installed from $REGISTRY\"; done"
                                .formatted(TRUST, byName(allowed), byName(other), install))
                .allowing(byName(allowed))
                .patchRecipe("resources: { env: [{ name: CA, value: %s }] }".formatted(Yaml.quote(ca.pem())))
                .patchPod(
                        "{ hostAliases: [{ ip: %s, hostnames: [%s] }], containers: [{ name: agent, image: '%s', resources: { limits: { memory: 1Gi }, requests: { memory: 256Mi } } }] }"
                                .formatted(Cluster.ADDRESS, PrivateCa.HOST, Cluster.stationImage(image)))
                .start();

        AgentStatus status = run.awaitEnd();

        String refused = URI.create(byName(other)).getAuthority();
        assertThat(status.output())
                .contains("installed from " + byName(allowed), "403")
                .doesNotContain("installed from " + byName(other));
        assertThat(status.conditions().getFirst().getMessage()).contains("the proxy refused " + refused);
        assertThat(status.network().reached())
                .map(AgentStatus.Host::host)
                .containsExactly(URI.create(byName(allowed)).getAuthority());
        assertThat(Cluster.sh("kubectl agent logs " + run.name() + " 2>&1 || true"))
                .contains("- \"" + refused + "\"  # refused");
        assertThat(other.requests()).isEmpty();
    }
}
