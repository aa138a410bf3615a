package dev.postern.protocol.remote;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepoNameTest {
    @ParameterizedTest
    @CsvSource({"acme/app, acme, app", "acme/platform/tools/my.app, acme/platform/tools, my.app"})
    void splitsAPathOfAnyDepthAtItsLastSlash(String path, String owner, String name) {
        assertThat(RepoName.parse(path))
                .contains(new RepoName(owner, name))
                .get()
                .hasToString(path);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "app",
                "/app",
                "acme/",
                "acme//app",
                "../app",
                "acme/../app",
                "acme/.",
                "acme/app?x",
                "acme/a%2Fb",
                "acme/app\n"
            })
    void rejectsAPathThatIsNotSafeInAUrl(String path) {
        assertThat(RepoName.parse(path)).isEmpty();
    }
}
