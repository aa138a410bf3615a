package dev.postern.protocol.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepoNameTest {
    @ParameterizedTest
    @CsvSource({
        "https://github.com/acme/app.git, acme/app",
        "https://git.example.com/gitea/acme/my.app/, acme/my.app",
        "https://git.example.com/app.git,",
        "https://git.example.com/../app,",
        "https://git.example.com,"
    })
    void findsOwnerAndNameInAUrl(URI url, String expected) {
        assertThat(RepoName.of(url).map(RepoName::toString).orElse(null)).isEqualTo(expected);
    }
}
