package dev.postern.forge.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.common.secrets.SecretReader;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.kit.Server;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialProviderTest {
    private static final RepoName APP = new RepoName("acme", "app");

    private final SecretMasker masker = new SecretMasker();

    @TempDir
    private Path secrets;

    private Credential get(CredentialSource source) throws RunFailure {
        CredentialProvider credentials = Forges.credentials(
                new ForgeHttpClient(NetworkSettings.DIRECT),
                SecretReader.mountedAt(secrets),
                masker,
                new Retries(Instant.now(), _ -> {}));
        return credentials.openSession(source, APP, TokenPermissions.READ).use(credential -> credential);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"token-0123456789", "token-0123456789\n", "token-0123456789\r\n", "\uFEFFtoken-0123456789\r\n"})
    void ignoresLineEndingsAndAByteOrderMarkAroundAToken(String saved) throws Exception {
        Files.writeString(secrets.resolve("my-key.v1"), saved);

        Credential credential = get(new CredentialSource.Token("my-key.v1"));

        assertThat(credential.password()).isEqualTo("token-0123456789");
        assertThat(masker.apply(credential.basic() + " " + credential.bearer() + " " + credential))
                .isEqualTo("Basic *** Bearer *** Credential[x-access-token]");
    }

    @Test
    void refusesATokenThatCouldNotBeAHeaderWithoutQuotingIt() throws IOException {
        Files.writeString(secrets.resolve("KEY"), "secret\nX-Injected: 1");

        assertThatThrownBy(() -> get(new CredentialSource.Token("KEY")))
                .hasMessageContaining("KEY of agent-secrets is not a token")
                .hasMessageNotContaining("Injected");
    }

    @Test
    void namesAMissingKey() {
        assertThatThrownBy(() -> get(new CredentialSource.Token("KEY"))).hasMessageContaining("has no key KEY");
    }

    @Test
    void asksTheBroker() throws RunFailure {
        try (Server broker =
                new Server(_ -> Server.Response.json(200, Map.of("username", "bot", "password", "minted-0123")))) {
            assertThat(get(new CredentialSource.Broker(URI.create(broker.url()), "run-credential")))
                    .isEqualTo(new Credential("bot", "minted-0123"));

            Server.Request request = broker.requests().getFirst();
            assertThat(List.of(request.method(), request.header("Authorization"), request.text()))
                    .containsExactly("POST", "Bearer run-credential", "{\"repo\":\"acme/app\"}");
            assertThat(masker.apply("run-credential minted-0123")).isEqualTo("*** ***");
        }
    }

    @Test
    void passesOnTheBrokersRefusal() {
        try (Server broker = new Server(_ -> Server.Response.json(403, Map.of("error", "not your repo")))) {
            assertThatThrownBy(() -> get(new CredentialSource.Broker(URI.create(broker.url()), "run-credential")))
                    .hasMessage("the credential broker refused acme/app: HTTP 403 not your repo");
        }
    }
}
