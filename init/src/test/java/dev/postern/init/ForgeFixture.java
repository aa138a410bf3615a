package dev.postern.init;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubPulls;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.message.CloneReport;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.remote.RepoName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A GitHub stand-in with the repository acme/app, and one run against it. The courier's tests use it too. */
public abstract class ForgeFixture<R extends RunFolders> {
    public static final String COMMIT = "echo one > a.txt; git add -A; git commit -qm 'Add a'";

    protected static final String HELPERS = """
            put() { mkdir -p "$(dirname "$1")"; echo "$2" > "$1"; }
            commit() { git add -A 2>/dev/null; git commit -qm Work; }
            """;

    protected static final String ISSUE = "agents/issue-1";

    private static final Map<String, String> MERGES = Map.of(
            "squash", "git merge -q --squash $branch; git commit -qm Squash",
            "rebase", "git cherry-pick main..$branch",
            "merge", "git merge -q --no-ff --no-edit $branch");

    @TempDir
    protected Path folder;

    @AutoClose
    protected GitHubStandIn github;

    protected Path origin;
    protected R run;

    @BeforeEach
    protected void startForge() throws IOException {
        github = new GitHubStandIn(Files.createDirectory(folder.resolve("forge")), "127.0.0.1");
        origin = github.createRepository("acme/app");
        run = newRun();
    }

    protected abstract R createRun(Path root) throws IOException;

    protected R newRun() throws IOException {
        return createRun(Files.createTempDirectory(folder, "pod"));
    }

    /** Runs a script in a person's fresh clone. */
    protected String inFreshClone(String script) throws IOException {
        return Command.sh(
                Files.createTempDirectory(folder, "person"), HELPERS + "git clone -q " + origin + " .\n" + script);
    }

    protected String onOrigin(String script) {
        return Command.sh(origin, script);
    }

    protected String branches() {
        return onOrigin("git for-each-ref --format='%(refname:short)' refs/heads | xargs");
    }

    /** Opens a pull request from a new branch, and returns its tip. */
    protected String openPullRequest(String branch) throws IOException {
        github.pulls().add("acme/app", "acme/app", branch, "main");
        return inFreshClone(
                "put a.txt $RANDOM; commit; git push -q origin HEAD:refs/heads/" + branch + "; git rev-parse HEAD");
    }

    /** Merges the latest pull request, between two other changes of the base, and returns the base's tip. */
    protected String merge(String style) throws IOException {
        GitHubPulls.Pull pull = github.pulls().all().getLast();
        String commit =
                inFreshClone("branch=origin/" + pull.head() + "; put before $RANDOM; commit; { " + MERGES.get(style)
                        + "; } &>/dev/null; git rev-parse HEAD; put a.txt later-$RANDOM; commit; git push -q");
        github.pulls().markMerged(pull.number(), commit);
        return onOrigin("git rev-parse main");
    }

    protected String pushTo(String branch, String script) throws IOException {
        return inFreshClone(
                "git checkout -q " + branch + "; { " + script + "; } >/dev/null; git push -q; git rev-parse HEAD");
    }

    protected void nextRun(String branch, boolean generated) throws IOException {
        run = newRun();
        run.branches = new Branches(branch, "main");
        run.generatedBranch = generated;
        run.continueBranch = true;
    }

    protected void assertStarts(String branch, String commit) throws IOException {
        assertThat(run.init().reason()).isNull();
        assertThat(run.agent("git branch --show-current; git rev-parse HEAD")).isEqualTo(branch + "\n" + commit);
        assertThat(Json.read(run.paths.terminationMessage(), CloneReport.class).head())
                .isEqualTo(branch);
    }

    protected void addSubmodule(Path repository, String url) throws IOException {
        inFreshClone(
                "git config -f .gitmodules submodule.lib.path lib; git config -f .gitmodules submodule.lib.url " + url
                        + "; put .lfsconfig \"[lfs] url = " + url + "\"; git add -A;"
                        + " git update-index --add --cacheinfo 160000," + Command.sh(repository, "git rev-parse main")
                        + ",lib; git commit -qm Lib; git push -q");
        run.submodules = true;
    }

    protected void interceptOnce(Predicate<Server.Request> target, GitHubStandIn.Interceptor fault) {
        AtomicBoolean spent = new AtomicBoolean();
        github.intercept((request, next) ->
                target.test(request) && !spent.getAndSet(true) ? fault.intercept(request, next) : next.handle(request));
    }

    /** Makes the run use the name acme/old, which redirects to acme/app. */
    protected void useFormerName() {
        github.intercept((request, next) -> request.uri().getPath().contains("acme/old")
                ? Server.Response.redirect(
                        request.method().equals("GET") ? 301 : 307,
                        request.uri().toString().replace("acme/old", "acme/app"))
                : next.handle(request));
        run.url = github.cloneUrl("acme/old");
        run.target = new RepoName("acme", "old");
    }

    protected void useFork() {
        github.repositories().fork("acme/app", "bot/app");
        run.url = github.cloneUrl("bot/app");
    }
}
