package dev.postern.common.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretScannerTest {
    private static final SecretScanner SEARCH = new SecretScanner(SecretFormat.WELL_KNOWN);
    private static final String PEM = "-----BEGIN RSA PRIVATE KEY-----";

    private static final List<String> BEFORE = List.of(
            "",
            "TOKEN=",
            "key: \"",
            "https://user:",
            "Bearer ",
            "${TOKEN:-",
            "\n+",
            "\n-",
            "密钥",
            "curl -u",
            "line\\n",
            "a\\t",
            "a\\x20",
            "a\\040",
            "a\\u003d",
            "Bearer%20",
            "token%3D",
            "token%253d",
            "token=3D",
            "\033[1;32m",
            "\033[0m\033[K",
            "\\u001b[38;2;255;255;255m",
            "\033(B");

    private static final List<String> AFTER = List.of("", "\"", ".", "@host", "\\n", "%20", "\033[0m", "&a=1", "。");

    private final GeneratedSecrets secrets = new GeneratedSecrets(1);

    private static List<String> found(String text) {
        return SEARCH.find(text.getBytes(UTF_8)).stream()
                .map(finding -> finding.match().text())
                .toList();
    }

    @Property(seed = "3", tries = 50)
    void findsAndMasksEachKindOfTokenWhereverItStands(@ForAll long seed) {
        SecretMasker masker = new SecretMasker();
        for (String token : new GeneratedSecrets(seed).tokens()) {
            String after = AFTER.get(Math.floorMod(token.hashCode(), AFTER.size()));
            for (String before : BEFORE) {
                assertThat(found(before + token + after))
                        .as(before + token + after)
                        .containsExactly(token);
                assertThat(masker.apply(before + token + after)).isEqualTo(before + "***" + after);
            }
        }
    }

    @Test
    void theGeneratedTokensCoverEveryFormat() {
        assertThat(SEARCH.find(String.join(" ", secrets.tokens()).getBytes(UTF_8)))
                .map(finding -> finding.match().format().pattern().pattern())
                .containsAll(TokenFormats.all().stream()
                        .map(format -> format.pattern().pattern())
                        .toList());
    }

    @Test
    void aChecksumProvesATokenInsideAWord() {
        assertThat(found("hi" + secrets.checksummed("ghs_") + "more")).hasSize(1);
        assertThat(found("p" + secrets.checksummed("npm_"))).hasSize(1);
    }

    @Test
    void aPrefixInsideAWordOrInBase64IsNoToken() {
        assertThat(found("highs_" + secrets.base62(36))).isEmpty();
        assertThat(found("Q7mZghs_" + secrets.base62(500))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "def test_highs_and_lows_are_computed_per_trading_day():",
                "ghs_hazard_statements_by_signal_word_and_pictogram = {}",
                "data/ghs_pop_e2020_globe_r2023a_54009_100_v1_0_r4_c19.tif",
                "weighs_MoreThanTheLimitWhenTheParcelIsFullOfBooks()",
                "npm_installsEveryPackageOfTheWorkspaceNow",
                "pnpm_ResolvesPeerDependenciesInAWorkspace",
                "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ngs",
                "<div class=\"task-admin-panel-header-with-a-very-long-modifier-name--active\">",
                "sk-proj-overview-card-title-in-the-dashboard-sidebar-v2",
                "disk-proj-0f8fad5b-d9cb-469f-a165-70867728950e-us-east-1a",
                "task_live_UpdatesAreSentToAllClients",
                "network_live_0f8fad5bd9cb469fa16570867728950e",
                "MSG.ERROR_INVALID_ARGUMENT.THE_VALUE_MUST_BE_BETWEEN_ONE_AND_A_HUNDRED",
                "ASIANDEVELOPMENTBANK, ASIAPACIFICCOUNTRIES",
                "base64+AKIA" + "Q7MZ2KLP6RVT4BNC+more",
                "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
                "ghp_000000000000000000000000000000000000",
                "ghp_1234567890abcdefghijklmnopqrstuvwxyz",
                "ghs_16C7e42F292c6912E7710c838347Ae178B4a",
                "glpat-your-gitlab-token-here",
                "dckr_pat_PUT_YOUR_DOCKER_TOKEN_IN_HERE",
                "AKIAIOSFODNN7EXAMPLE",
                "AIzaSyXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX",
                "sk-ant-...",
                "sk-ant-api03-replace-this-with-your-own-api-key",
                "xoxb-1234567890-1234567890123-AbCdEfGhIjKlMnOpQrStUvWx",
                "pem.startsWith(\"" + PEM + "\")",
                PEM + "\n...\n-----END",
                PEM + "\\n\" + base64EncodedPrivateKeyWithoutHeaderAndFooter + \"",
                PEM + "\nXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXX\n",
                PEM + "\nPasteYourPrivateKeyHere\n-----END",
                PEM + "\\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7...\\n-----END",
                PEM + "\\n...\",\n  clientSecret: \"Q7mZ2kLp9RvT4bNcQ7mZ2kLp9RvT4bNcQ7mZ2kLp"
            })
    void passesOrdinaryCodeAndPlaceholders(String text) {
        assertThat(found(text)).isEmpty();
        assertThat(new SecretMasker().apply(text)).isEqualTo(text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "\n",
                "\r\n",
                "\\n",
                " ",
                "\\n\" +\n    \"",
                "\n  ",
                "\nProc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00\n\n"
            })
    void findsAPrivateKeyHoweverItIsQuoted(String between) {
        assertThat(found(PEM + between + secrets.base62(64))).hasSize(1);
    }

    @Test
    void ordinaryWordsDoNotCountAsAttempts() {
        AtomicInteger attempts = new AtomicInteger();
        SecretScanner counted = new SecretScanner(SecretFormat.WELL_KNOWN, attempts::incrementAndGet);

        counted.find("ASIA,task-0f8fad5b-d9cb-469f-a165-70867728950e,highs_2,npm_config,MSG.x\n".getBytes(UTF_8));
        assertThat(attempts).hasValue(0);

        counted.find((PEM + " " + secrets.checksummed("ghp_")).getBytes(UTF_8));
        assertThat(attempts).hasValue(2);
    }

    @Property(seed = "9", tries = 15)
    void aStreamGivesTheSameFindingsAndLinesWhereverItIsCut(
            @ForAll long seed, @ForAll @IntRange(min = 0, max = 70_000) int after) throws IOException {
        List<String> tokens = new GeneratedSecrets(seed).tokens();
        String token = tokens.get(Math.floorMod(seed, tokens.size()));
        String lookalike = "hi" + "ghs_" + new GeneratedSecrets(seed).base62(36);
        int firstCut = (64 << 10) - SecretFormat.MAX_MATCH - 1;
        for (int cut : List.of(firstCut, 64 << 10, 2 * firstCut - SecretFormat.MAX_LOOKBEHIND)) {
            for (int lines = cut - 70; lines < cut + 2; lines += 1 + Math.floorMod(seed, 3)) {
                String text = "\n".repeat(lines) + lookalike + " \033[1;32m" + token + "\n".repeat(after);
                List<SecretScanner.Finding> findings = new ArrayList<>();

                SEARCH.find(new ByteArrayInputStream(text.getBytes(UTF_8)), findings::add);

                assertThat(findings).map(finding -> finding.match().text()).containsExactly(token);
                assertThat(findings.getFirst().line()).isEqualTo(lines + 1);
            }
        }
    }
}
