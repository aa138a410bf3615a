package dev.postern.e2e.spawner;

import static org.awaitility.Awaitility.await;

import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.SpawnerFixture;
import java.util.List;
import java.util.Map;

/** A writer on the real Gitea, who labels an outsider's issue. */
final class GiteaUser implements ForgeUser {
    private final SpawnerFixture spawner;
    private final GiteaRepo repo;
    private final String asWriter;
    private final String writer;

    GiteaUser(SpawnerFixture spawner) {
        this.spawner = spawner;
        this.repo = spawner.scenario().repo;
        this.writer = repo.addUser("writer", "write");
        this.asWriter = "?sudo=" + writer;
    }

    /** The issue also refers to a file of another repository, which the spawner's token could read. */
    @Override
    public int openLabelledIssue(byte[] image) {
        GiteaRepo other = GiteaRepo.create(spawner.scenario().name + "-other");
        other.repoApi("POST", "/issues", Map.of("title", "Private"));
        int issue = spawner.openIssue(repo.addUser("outsider", "read"), "");
        repo.repoApi(
                "PATCH",
                "/issues/" + issue,
                Map.of(
                        "body",
                        "Greet people. ![evil](%s) ![evil](%s)"
                                .formatted(repo.upload(issue, "evil.png", image), other.upload(1, "evil.png", image))));
        spawner.addReadyLabel(issue, writer);
        return issue;
    }

    @Override
    public void comment(int issue, String text) {
        repo.repoApi("POST", "/issues/" + issue + "/comments" + asWriter, Map.of("body", text));
    }

    @Override
    public List<String> comments(int issue) {
        return spawner.comments(issue);
    }

    @Override
    public void commentOnDiff(int pull, String path, int line, String text) {
        repo.repoApi(
                "POST",
                "/pulls/" + pull + "/reviews" + asWriter,
                Map.of(
                        "event",
                        "COMMENT",
                        "comments",
                        List.of(Map.of("path", path, "new_position", line, "body", text))));
    }

    @Override
    public List<String> threadReplies(int pull) {
        String reviews = "/pulls/" + pull + "/reviews";
        return repo.repoApi("GET", reviews, null)
                .valueStream()
                .flatMap(review -> repo.repoApi("GET", reviews + "/" + review.path("id") + "/comments", null)
                        .valueStream())
                .map(comment -> comment.path("body").asText())
                .skip(1)
                .toList();
    }

    @Override
    public String inFreshClone(String script) {
        return repo.inFreshClone(script);
    }

    @Override
    public void merge(int pull) {
        await().atMost(AgentRun.SHORT_TIMEOUT)
                .until(() -> repo.repoApi("GET", "/pulls/" + pull, null)
                        .path("mergeable")
                        .asBoolean());
        repo.repoApi("POST", "/pulls/" + pull + "/merge" + asWriter, Map.of("Do", "merge"));
    }
}
