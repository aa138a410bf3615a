package dev.postern.planner.field;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.planner.problem.Rejection;
import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RepoUrlsTest {
    @ParameterizedTest
    @CsvSource({
        "git@github.com:acme/app.git, , https://github.com/acme/app.git",
        "ssh://git@git.example.com:2222/acme/app, , https://git.example.com/acme/app",
        "acme@acme.ghe.com:acme/app.git, , https://acme.ghe.com/acme/app.git",
        "git@example.com:acme/app.git, http://example.com:3000/git/api/v1, http://example.com:3000/git/acme/app.git",
        "git clone https://github.com/acme/app.git, , https://github.com/acme/app.git",
        "ssh://git@ssh.github.com:443/acme/app.git, , https://github.com/acme/app.git",
        "https://gitlab.com/group/team/src/app, , https://gitlab.com/group/team/src/app",
        "github.com/acme/app, , https://github.com/acme/app",
        "' https://www.github.com/acme/app/ ', , https://github.com/acme/app",
        "https://github.com/acme/app?tab=readme-ov-file#install, , https://github.com/acme/app",
        "https://example.com/git/acme/wiki, https://example.com/git/api/v1, https://example.com/git/acme/wiki",
        "https://example.com/git/acme/wiki, , https://example.com/git/acme/wiki",
        "https://example.com/group/team/src/app.git, , https://example.com/group/team/src/app.git"
    })
    void acceptsAnAddressAsPeoplePasteIt(String pasted, URI apiUrl, URI expected) throws Rejection {
        assertThat(RepoUrls.parse("url", "it", pasted, apiUrl)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "https://gitlab.com/group/team/app/-/tree/main, , https://gitlab.com/group/team/app",
        "https://example.com/acme/app/activity, https://example.com/api/v1, https://example.com/acme/app",
        "https://github.com/acme/app/pull/12, , https://github.com/acme/app",
        "https://git.example.com/acme/app/src/branch/main, , https://git.example.com/acme/app",
        "https://example.com/git/acme/app/issues, https://example.com/git/api/v1, https://example.com/git/acme/app"
    })
    void saysWhatToWriteInPlaceOfAPage(String pasted, URI apiUrl, String expected) {
        assertThatThrownBy(() -> RepoUrls.parse("url", "it", pasted, apiUrl))
                .hasMessageContaining("write " + expected + ",");
    }

    @ParameterizedTest
    @CsvSource({
        "https://github.com/acme, must end in /OWNER/NAME",
        "git@github-work:acme/app.git, write the repository's HTTPS URL"
    })
    void saysWhatAnAddressLacks(String pasted, String advice) {
        assertThatThrownBy(() -> RepoUrls.parse("url", "it", pasted, null)).hasMessageContaining(advice);
    }

    /** A regular expression that backtracks would take many minutes on the first, and overflow the stack on the second. */
    @ParameterizedTest
    @ValueSource(strings = {"?tab=", "a."})
    void rejectsAVeryLongAddress(String part) {
        assertThatThrownBy(() -> RepoUrls.parse("url", "it", part.repeat(200_000) + "#!", null))
                .hasMessage("it is past the limit of 8,192 characters");
    }
}
