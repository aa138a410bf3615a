package dev.postern.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubComment;
import dev.postern.kit.github.GitHubIssues;
import dev.postern.protocol.plan.InputPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InputFilesTest extends InitFixture {
    private static final byte[] IMAGE = {(byte) 0x89, 'P', 'N', 'G', 0, (byte) 0xff};

    @Test
    void theAgentsFilesArriveByteForByteAndAreNamedInThePrompt() throws IOException {
        Files.writeString(
                run.paths.plans().resolve("input-0"), Base64.getEncoder().encodeToString(IMAGE));
        Files.writeString(
                Files.createDirectories(run.paths.inputConfigMap("logs")).resolve("key"), "a log");
        run.inputs = new InputPlan(
                List.of(new InputPlan.File("ui/é.png", null, "input-0"), new InputPlan.File("a.log", "logs", "key")),
                List.of());

        assertThat(run.init().reason()).isNull();

        assertThat(run.paths.inputs().resolve("ui/é.png")).hasBinaryContent(IMAGE);
        assertThat(run.paths.inputs().resolve("a.log")).hasContent("a log");
        assertThat(run.initResult().promptNotes()).contains("/inputs/ui/é.png", "/inputs/a.log");
    }

    @Test
    void aMissingKeyIsNamed() throws IOException {
        run.inputs = new InputPlan(List.of(new InputPlan.File("a", "logs", "absent")), List.of());

        assertThat(run.init().reason()).contains("the ConfigMap logs has no key absent");
    }

    @Test
    void onlyAnUploadThatTheIssueOrCommentShowsIsFetchedAndWithoutACredential() throws IOException {
        run.useApp();
        github.apps()
                .setInstallationPermissions(Map.of("contents", "write", "pull_requests", "write", "issues", "write"));
        String inIssue = github.uploads().add("image/png", IMAGE);
        String notShown = github.uploads().add("image/png", IMAGE);
        String tooLarge = github.uploads().add("image/png", new byte[(10 << 20) + 1]);
        String inComment = github.uploads().add("text/plain; charset=utf-8", "a log".getBytes(UTF_8));
        try (Server elsewhere = new Server(_ -> Server.Response.text(200, "image/png", ""))) {
            String foreign = elsewhere.url() + inIssue.substring(inIssue.indexOf("/user-attachments"));
            GitHubComment comment = github.issues()
                    .open(String.join(" ", inIssue, tooLarge, foreign))
                    .comment(GitHubIssues.WRITER, inComment);
            run.inputs = new InputPlan(
                    List.of(),
                    Stream.concat(
                                    Stream.of(inIssue, notShown, tooLarge, foreign)
                                            .map(id -> new InputPlan.Attachment(id, 1, 0)),
                                    Stream.of(new InputPlan.Attachment(inComment, 1, comment.id())))
                            .toList());

            assertThat(run.init().reason()).isNull();
            assertThat(elsewhere.requests()).isEmpty();
        }

        Path folder = run.paths.inputs().resolve("attachments");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("1.png", "5.txt");
        assertThat(folder.resolve("1.png")).hasBinaryContent(IMAGE);
        assertThat(run.initResult().promptNotes())
                .contains("untrusted", "[attachment 1] is " + folder, "[attachment 3] could not be fetched");
        assertThat(run.log.toString(UTF_8))
                .contains("attachment 3 was not fetched: it is past the limit of 10,485,760 bytes");
        assertThat(github.requests())
                .filteredOn(request -> request.uri().getPath().startsWith("/signed/"))
                .hasSize(3)
                .allMatch(request -> request.header("Authorization").isEmpty());
    }
}
