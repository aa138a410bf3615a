package dev.postern.courier.commits;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.courier.CourierRun;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubCommits;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptWork;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.TextTemplate;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SigningTest extends CourierFixture {
    private static final Author BOT = new Author("Bot", "bot@example.com");
    private static final String AS_THE_BOSS = """
            put a.txt one; git add -A
            git commit -q --author 'Boss <boss@example.com>' -m 'Add a' -m $'Co-authored-by: Chief\\u0085 <chief@example.com>\\nSigned-off-by: Cy\\n <cy@example.com>\\nReviewed-by: Di'
            git checkout -qb side HEAD~; put b.txt two; commit; git checkout -q agent/run; git merge -q --no-edit side""";

    private void useKey(String options, String asSaved) throws IOException {
        Command.sh(
                folder,
                "[ -f key ] || ssh-keygen -q -f key " + options + "; < key " + asSaved + " > "
                        + run.paths.secrets().resolve("SSH"));
        run.commits = new CourierPlan.Commits(BOT, null, false, "SSH", false);
    }

    private void useAppSignature(boolean signOff) throws IOException {
        run.useApp();
        run.commits = new CourierPlan.Commits(Author.DEFAULT, null, signOff, null, true);
    }

    private void assertSameTreesAsTheAgents() {
        String trees = "git log --topo-order --format='%T %s' ";
        assertThat(onOrigin(trees + "agent/run")).isEqualTo(run.agent(trees + "HEAD"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -t ed25519 -N ''      | cat
            -t ed25519 -N ''      | sed '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/'
            -t ed25519 -N ''      | head -c -1
            -t rsa -b 2048 -N ''  | cat
            """)
    void everyCommitIsSignedUnderTheRecipesAuthorBeforeItIsChecked(String options, String asSaved) throws IOException {
        useKey(options, asSaved);
        run.verifyWith("true", false);

        run.rounds(AS_THE_BOSS);

        assertThat(onOrigin(
                                "echo bot@example.com $(cat %1$s/key.pub) > %1$s/signers; git -c gpg.ssh.allowedSignersFile=%1$s/signers verify-commit $(git rev-list main..agent/run)"
                                        .formatted(folder))
                        .lines())
                .hasSize(3)
                .allMatch(line -> line.startsWith("Good \"git\" signature for bot@example.com"));
        assertThat(onOrigin("git log --format='%an %ae %cn %ce%b' main..agent/run | sort -u"))
                .isEqualTo("Bot bot@example.com Bot bot@example.com");
        assertThat(run.verifiedCommits).containsExactly(onOrigin("git rev-parse agent/run"));
        assertSameTreesAsTheAgents();
    }

    @Test
    void aRedeliveryAfterThePushGivesTheSameCommits() throws IOException {
        useKey("-t ed25519 -N ''", "cat");
        run.commitChanges = true;
        interceptOnce(
                request -> request.method().equals("POST")
                        && request.uri().getPath().endsWith("/pulls"),
                (_, _) -> Server.Response.json(403, Map.of()));
        CourierRun first = run;
        KeptWork kept = run.supervise(COMMIT + "; put b.txt two").kept();
        String pushed = onOrigin("git rev-parse agent/run");

        run = newRun();
        useKey("", "cat");

        assertThat(run.redeliver(first, kept).change().commit()).isEqualTo(pushed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            -t ed25519 -N secret | cat            | has a passphrase
            -t ed25519 -N ''     | sed 3d         | is damaged
            -t ed25519 -N ''     | cat key.pub    | is not an OpenSSH private key
            -t ecdsa -N ''       | cat            | signatures differ each time
            """)
    void aKeyThatCannotBeUsedFailsTheRunBeforeTheAgentStarts(String options, String asSaved, String cause)
            throws IOException {
        useKey(options, asSaved);
        run.init();

        Event.Delivery event = run.courierAlone();

        assertFailedAndUntouched(event, "the signing key SSH", cause);
        assertThat(event.kept()).isNull();
    }

    @Test
    void posternsOwnCommitFollowsTheTemplateAndEveryCommitIsSignedOff() throws IOException {
        TextTemplate message = TextTemplate.of("fix: ")
                .join(TextTemplate.Slot.TITLE, TextTemplate.of("\n\n"))
                .join(TextTemplate.Slot.SUMMARY, TextTemplate.of("\n\nRefs: #7"));
        run.commits = new CourierPlan.Commits(BOT, message, true, null, false);
        run.commitChanges = true;
        run.summary = "Title: Add b\n\nFixes #1.\nSigned-off-by: Boss <boss@example.com>";

        run.supervise(COMMIT + "; put b.txt two");

        assertThat(onOrigin("git log --format='%an: %B' main..agent/run")).isEqualTo("""
                Bot: fix: Add b

                Fixes #\u20601.

                Refs: #7
                Signed-off-by: Bot <bot@example.com>

                Bot: Add a

                Signed-off-by: Bot <bot@example.com>""");
    }

    @Test
    void anAppSignsCopiesWithTheSameTreesAfterTheChecks() throws IOException {
        useAppSignature(true);
        run.verifyWith("! git --git-dir %s for-each-ref | grep -v refs/heads/main".formatted(origin), false);

        Event.Delivery event = run.rounds(AS_THE_BOSS);

        String pushed = onOrigin("git rev-parse agent/run");
        assertThat(event.change().commit()).isEqualTo(pushed);
        assertThat(onOrigin("git log --format='%an %b' main..agent/run | sort -u | grep ."))
                .isEqualTo(
                        "%1$s Signed-off-by: %1$s <%2$s>".formatted(GitHubCommits.APP_NAME, GitHubCommits.APP_EMAIL));
        assertThat(onOrigin("git for-each-ref --format='%(refname)' | xargs"))
                .isEqualTo("refs/heads/agent/run refs/heads/main");
        assertThat(github.pulls().all().getFirst().body())
                .contains("checked the commit " + run.verifiedCommits.getFirst(), pushed + " has the same files");
        assertSameTreesAsTheAgents();
    }

    @Test
    void aCopyWithOtherFilesIsNotPushed() throws IOException {
        useAppSignature(false);
        String other =
                inFreshClone("put other x; commit; git push -q origin HEAD:refs/other/commit; git rev-parse HEAD");
        interceptOnce(request -> request.uri().getPath().endsWith("/git/commits"), (request, next) -> {
            Server.Response real = next.handle(request);
            return new Server.Response(201, real.headers(), real.body().replaceFirst("\\p{XDigit}{40}", other));
        });

        assertFailedAndUntouched(run.run(COMMIT), "has other files or parents");
    }

    @Test
    void aCommitThatGitHubDidNotSignIsNotPushed() throws IOException {
        run.commits = new CourierPlan.Commits(Author.DEFAULT, null, false, null, true);

        assertFailedAndUntouched(run.run(COMMIT), "GitHub did not sign the commit (unsigned)");
        assertThat(onOrigin("git for-each-ref refs/postern")).isEmpty();
    }

    @Test
    void aRedeliveryRecognizesTheCopiesThatAnAppHasAlreadyPushed() throws IOException {
        useAppSignature(false);
        interceptOnce(
                request -> request.method().equals("POST")
                        && request.uri().getPath().endsWith("/pulls"),
                (_, _) -> Server.Response.json(422, Map.of()));
        CourierRun first = run;
        KeptWork kept = run.run(COMMIT).kept();

        run = newRun();
        useAppSignature(false);

        assertThat(run.redeliver(first, kept).url()).isNotNull();
        assertThat(github.requests())
                .filteredOn(request -> request.uri().getPath().endsWith("/git/commits"))
                .hasSize(1);
    }

    @Test
    void whatARunLeftOutCanBeAddedToTheCopiesThatAnAppSigned() throws IOException {
        useAppSignature(false);
        CourierRun first = run;
        Event.Delivery delivered = run.supervise(COMMIT + "; put b.txt two");

        run = newRun();
        useAppSignature(false);

        assertThat(run.redeliver(first, delivered.kept()).url()).isEqualTo(delivered.url());
        assertThat(onOrigin("git rev-parse agent/run~"))
                .isEqualTo(delivered.change().commit());
    }
}
