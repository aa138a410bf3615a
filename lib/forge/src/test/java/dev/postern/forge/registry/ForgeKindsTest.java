package dev.postern.forge.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ForgeKindsTest {
    @ParameterizedTest
    @CsvSource({
        "https://api.github.com, github",
        "https://git.example.com/api/v3, github",
        "https://proxy.example.com/anything, github",
        "https://git.example.com/api/v1, gitea",
        "https://git.example.com/gitea/api/v1, gitea"
    })
    void recognizesAKindByItsApiAddress(URI apiUrl, String kind) {
        assertThat(ForgeKinds.reference(apiUrl, "acme/app"))
                .contains(new ForgeRef(kind, apiUrl, new RepoName("acme", "app")));
        assertThat(ForgeKinds.byId(kind)).isSameAs(ForgeKinds.byApiUrl(apiUrl));
    }

    @ParameterizedTest
    @CsvSource({
        "https://api.github.com, https://github.com/acme/app.git, acme/app",
        "https://git.example.com/gitea/api/v1, https://git.example.com/gitea/acme/my.app/, acme/my.app",
        "https://api.example.com/api/v1, https://git.example.com/tools/gitea/acme/app.git, acme/app",
        "https://git.example.com/api/v1, https://git.example.com/app.git,",
        "https://git.example.com/api/v1, https://git.example.com/../app,",
        "https://git.example.com/api/v3, https://git.example.com,"
    })
    void findsTheRepositoryInACloneUrl(URI apiUrl, URI cloneUrl, String expected) {
        assertThat(ForgeKinds.byApiUrl(apiUrl).repoOf(cloneUrl, apiUrl).map(RepoName::toString))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://api.github.com", "https://git.example.com/api/v1"})
    void rejectsANestedPathOnAForgeThatHasNone(URI apiUrl) {
        assertThat(ForgeKinds.reference(apiUrl, "acme/app/issues")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "https://GitHub.com/acme/app, https://api.github.com, true",
        "https://github.com.example.com/acme/app, https://github.com.example.com/api/v3, false"
    })
    void knowsTheApiOnlyOfAPublicService(URI cloneUrl, URI assumed, boolean hosted) {
        assertThat(ForgeKinds.assumedApiUrl(cloneUrl)).isEqualTo(assumed);
        assertThat(ForgeKinds.hostedApiUrl(cloneUrl).isPresent()).isEqualTo(hosted);
    }

    @ParameterizedTest
    @CsvSource({
        "acme/app, https://github.com/acme/app.git",
        "acme/app.git, https://github.com/acme/app.git",
        "git.example.com/acme/app,",
        "https://git.example.com/acme/app,"
    })
    void expandsOnlyABareOwnerAndName(String text, URI expected) {
        assertThat(ForgeKinds.expandShorthand(text)).isEqualTo(Optional.ofNullable(expected));
    }
}
