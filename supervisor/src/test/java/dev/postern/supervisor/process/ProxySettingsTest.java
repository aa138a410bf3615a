package dev.postern.supervisor.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.agents.spi.AgentEnvironment;
import dev.postern.kit.ConnectProxy;
import dev.postern.kit.Server;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProxySettingsTest {
    @TempDir
    private Path home;

    @Test
    void aRealMavenUsesTheProxyWithItsPassword() throws IOException {
        Files.writeString(home.resolve("pom.xml"), """
                <project>
                  <modelVersion>4.0.0</modelVersion>
                  <parent><groupId>a</groupId><artifactId>b</artifactId><version>1</version><relativePath/></parent>
                  <artifactId>c</artifactId>
                  <repositories><repository><id>central</id><url>https://packages.invalid</url></repository></repositories>
                </project>""");
        try (Server hangsUp = new Server(_ -> Server.Response.json(404, Map.of()));
                ConnectProxy proxy =
                        new ConnectProxy("127.0.0.1", URI.create(hangsUp.url())).requireLogin("ann:a&<b")) {
            BuildToolProxies.configure(
                    new AgentEnvironment(
                            Map.of(
                                    "HOME",
                                    home.toString(),
                                    "HTTPS_PROXY",
                                    proxy.url().replace("http://", "ann:a%26%3Cb@")),
                            Map.of()),
                    false);

            Process maven = new ProcessBuilder("env", "MAVEN_OPTS=-Duser.home=" + home, "mvn", "--quiet", "validate")
                    .directory(home.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(home.resolve("log").toFile())
                    .start();
            try {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> !proxy.requests().isEmpty());
            } finally {
                maven.destroyForcibly().onExit().join();
            }

            assertThat(proxy.requests().getFirst()).startsWith("CONNECT packages.invalid:443");
        }
    }

    @Test
    void gradleGetsItsPropertiesAndAStationsOwnFileStays() throws IOException {
        Path own = Files.writeString(Files.createDirectory(home.resolve(".m2")).resolve("settings.xml"), "own");

        BuildToolProxies.configure(
                new AgentEnvironment(
                        Map.of("HOME", home.toString(), "https_proxy", "proxy.example.com:3128", "NO_PROXY", ".corp"),
                        Map.of()),
                false);

        assertThat(own).hasContent("own");
        assertThat(Files.readString(home.resolve(".gradle/gradle.properties")))
                .contains(
                        "systemProp.https.proxyHost=proxy.example.com",
                        "systemProp.https.proxyPort=3128",
                        "|corp|*.corp");
    }

    @Test
    void onlyAProxyWithoutASchemeIsRewritten() {
        assertThat(ProxySettings.withSchemes(Map.of(
                        "https_proxy",
                        "proxy:3128",
                        "HTTP_PROXY",
                        "socks5://proxy:1",
                        "HTTPS_PROXY",
                        "",
                        "OTHER",
                        "x")))
                .isEqualTo(Map.of("https_proxy", "http://proxy:3128"));
    }
}
