package dev.postern.forge.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.http.Unauthorized;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CredentialSessionTest {
    private static final int RENEWALS = 50;

    private final SecretMasker masker = new SecretMasker();
    private final List<String> minted = new CopyOnWriteArrayList<>();
    private final List<String> revoked = new CopyOnWriteArrayList<>();
    private CredentialSession session;

    private final class RecordingApp implements AppTokens {
        @Override
        public Duration propagationTime() {
            return Duration.ZERO;
        }

        @Override
        public String mint(String privateKey, RepoName repo, TokenPermissions permissions) {
            minted.add("token-%04d".formatted(minted.size()));
            return minted.getLast();
        }

        @Override
        public void checkGranted(String privateKey, RepoName repo, TokenPermissions permissions) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void revoke(Credential token) {
            revoked.add(token.password());
        }
    }

    @BeforeEach
    void openSession() throws RunFailure {
        session = new CredentialProvider(
                        new ForgeHttpClient(NetworkSettings.DIRECT),
                        (_, _) -> new RecordingApp(),
                        _ -> Optional.of("key".getBytes(UTF_8)),
                        masker,
                        new Retries(Instant.EPOCH, _ -> {}))
                .openSession(
                        new CredentialSource.App("1", "KEY", "test", URI.create("https://api.example.com")),
                        new RepoName("acme", "app"),
                        TokenPermissions.READ);
    }

    private String currentToken() throws RunFailure {
        return session.use(Credential::password);
    }

    private static String rejecting(String expired, Credential credential) throws Unauthorized {
        if (credential.password().equals(expired)) {
            throw new Unauthorized("expired");
        }
        return credential.password();
    }

    private List<String> maskedTokens() {
        return minted.stream()
                .filter(token -> masker.apply(token).equals("***"))
                .toList();
    }

    private List<String> latestTokens() {
        return minted.subList(minted.size() - CredentialSession.MAX_REMEMBERED, minted.size());
    }

    @Test
    void remembersOnlyTheLatestTokensAsTheyExpire() throws RunFailure {
        for (int i = 0; i < RENEWALS; i++) {
            String expired = currentToken();
            session.run(credential -> rejecting(expired, credential));
        }

        assertThat(minted).hasSize(RENEWALS + 1);
        assertThat(maskedTokens()).isEqualTo(latestTokens());
        assertThat(minted).filteredOn(token -> !revoked.contains(token)).isEqualTo(latestTokens());

        session.close();

        assertThat(revoked).isEqualTo(minted);
    }

    @Test
    void masksOnlyTheLatestTokensWhenItIsClosedAfterEachUse() throws RunFailure {
        for (int i = 0; i < RENEWALS; i++) {
            currentToken();
            session.close();
        }

        assertThat(revoked).hasSize(RENEWALS).isEqualTo(minted);
        assertThat(maskedTokens()).isEqualTo(latestTokens());
    }

    @Test
    void threadsWhoseTokenIsRejectedShareOneReplacement() throws Exception {
        int threads = 16;
        String expired = currentToken();
        Phaser allHaveTheExpiredToken = new Phaser(threads);
        Callable<String> call = () -> session.use(credential -> {
            if (credential.password().equals(expired)) {
                allHaveTheExpiredToken.arriveAndAwaitAdvance();
            }
            return rejecting(expired, credential);
        });

        try (ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor()) {
            assertThat(executor.invokeAll(Collections.nCopies(threads, call)))
                    .extracting(Future::resultNow)
                    .containsOnly("token-0001");
        }
        assertThat(minted).hasSize(2);
    }
}
