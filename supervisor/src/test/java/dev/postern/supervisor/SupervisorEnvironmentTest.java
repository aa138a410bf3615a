package dev.postern.supervisor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.protocol.message.CourierMessage;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What the agent is given, and which values are masked. */
class SupervisorEnvironmentTest extends SupervisorTestBase {
    @Test
    void theStationsSecretsAndEachSpellingOfAGitTokenAreMasked() throws IOException {
        container.put("OF_STATION", "the-stations-own");
        assertThat(run("echo \"$OF_STATION spelt-in-base64\"").log()).contains("*** ***");
    }

    @Test
    void thePromptAndVariablesArriveAsTypedAndSecretsAreMasked() throws IOException {
        container.putAll(Map.of(
                "POSTERN_SECRET_k",
                "secret-value-1\n",
                "POSTERN_SECRET_p",
                "line-one-1\nline-two-2\n",
                "FROM_RECIPE",
                "the Station's",
                "JAVA_TOOL_OPTIONS",
                "-Xbogus"));
        secrets = Map.of("API_KEY", "k", "PEM", "p");

        Result result =
                run("printf '%s|' \"$1\" \"$FROM_RECIPE\" \"$JAVA_TOOL_OPTIONS\" \"$API_KEY\" \"$PEM\" > seen; env");

        assertThat(clone.resolve("seen"))
                .content(UTF_8)
                .isEqualTo("Say \"$(hi)\" $$\n😀|$(x) é|-Xbogus|secret-value-1|line-one-1\nline-two-2\n|");
        assertThat(String.join("\n", result.log()))
                .contains("API_KEY=***")
                .doesNotContain("secret-value-1", "line-two-2", "POSTERN_SECRET", "LC_ALL");
    }

    @Test
    void namesAMissingSecretKey() throws IOException {
        secrets = Map.of("API_KEY", "my-key");

        Result result = run("touch ran");

        assertThat(result.log().getLast()).contains("has no key my-key");
        assertThat(clone.resolve("ran")).doesNotExist();
        assertThat(result.messages())
                .as("the courier learns that there was no work to lose")
                .containsExactly(new CourierMessage.NotStarted());
    }
}
