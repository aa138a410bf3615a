package dev.postern.forge.github;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.forge.rest.RestApi;
import dev.postern.fuzz.Fuzz;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;

public final class GitHubTargets {
    private static final GitHubAttachments ATTACHMENTS = new GitHubAttachments(RestApi.using(
            null,
            new GitHubDialect(),
            new ForgeRef("github", URI.create("https://api.github.com"), new RepoName("acme", "app")),
            null));

    private GitHubTargets() {}

    @Fuzz("2026-01-01T00:00:00.0Z \033[31;1ma\r\n##[error]b\n\n##[error]\nPost job cleanup.\n")
    public static void actionsLog(InputStream input) throws IOException {
        assertThat(ActionsLog.excerpt(input)).hasSizeLessThanOrEqualTo(16_001);
    }

    @Fuzz({
        "https://github.com/user-attachments/files/1/a%20b.txt",
        "https://github.com/acme/app/assets/1/aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa"
    })
    public static void gitHubAttachments(String input) {
        ATTACHMENTS.idOf(input).ifPresent(id -> assertThat(URI.create(id)).hasHost("github.com"));
    }
}
