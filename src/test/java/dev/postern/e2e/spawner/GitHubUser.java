package dev.postern.e2e.spawner;

import static dev.postern.kit.github.GitHubIssues.WRITER;

import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.kit.github.GitHubComment;
import dev.postern.kit.github.GitHubStandIn;
import java.nio.file.Path;
import java.util.List;

/** A writer on the GitHub stand-in. */
final class GitHubUser implements ForgeUser {
    private final GitHubStandIn github;
    private final Path origin;
    private GitHubComment thread;

    GitHubUser(GitHubStandIn github) {
        this.github = github;
        this.origin = github.createRepository("acme/app");
    }

    @Override
    public int openLabelledIssue(byte[] image) {
        return github.issues()
                .open("Greet people. <img alt=\"evil\" src=\"%s\" /> ![evil](%s)"
                        .formatted(
                                github.uploads().add("image/png", image),
                                github.uploads().add("image/png", image).replaceFirst("assets/.*", "files/1/evil.log")))
                .label(WRITER, SpawnerFixture.READY_LABEL)
                .number();
    }

    @Override
    public void comment(int issue, String text) {
        github.issues().get(issue).comment(WRITER, text);
    }

    @Override
    public List<String> comments(int issue) {
        return github.issues().get(issue).comments();
    }

    @Override
    public void commentOnDiff(int pull, String path, int line, String text) {
        thread = github.issues().comments().addOnDiff(pull, WRITER, path, line, text);
    }

    @Override
    public List<String> threadReplies(int pull) {
        return github.issues().comments().repliesTo(thread);
    }

    @Override
    public String inFreshClone(String script) {
        return Cluster.sh("cd $(mktemp -d -p %1$s/..); git clone -q %1$s .\n".formatted(origin) + script);
    }

    @Override
    public void merge(int pull) {
        github.pulls()
                .markMerged(
                        pull,
                        inFreshClone(
                                "git merge -q --no-ff --no-edit origin/agents/issue-1; git push -q; git rev-parse HEAD"));
    }
}
