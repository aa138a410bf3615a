package dev.postern.courier.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import dev.postern.common.text.Text;
import dev.postern.courier.CourierFixture;
import dev.postern.kit.Yaml;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.KeptFile;
import dev.postern.protocol.plan.Policy;
import dev.postern.protocol.plan.TextTemplate;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The policy, on real commits. Credentials here are put together from parts, so that this file holds none. */
class PolicyTest extends CourierFixture {
    private static final String TOKEN = "ghp" + "_" + "a1B2c3D4e5F6".repeat(3);
    private static final String SECRET = "correct-horse-battery";
    private static final String POINTER =
            "printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%064d\\nsize 1\\n'";

    private void assertRefused(Event.Delivery event, String rule, String where) {
        assertThat(event.status()).isEqualTo(Event.Delivery.Outcome.FAILED);
        assertThat(event.reason())
                .startsWith("refused by policy (" + rule)
                .contains(where)
                .doesNotContain(TOKEN, SECRET);
        assertThat(github.requests())
                .allMatch(request -> request.method().equals("GET")
                        || request.uri().getPath().endsWith("upload-pack"));
    }

    private static Policy policy(String yaml) {
        return Json.MAPPER.convertValue(
                Yaml.patched(Json.MAPPER.valueToTree(Policy.DEFAULT), Yaml.parse(yaml)), Policy.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CI definitions             | .github/workflows/ci.yml | put .github/workflows/ci.yml x
            CI definitions             | .GitHub/CODEOWNERS       | put .GitHub/CODEOWNERS x
            CI definitions             | .gitea                   | ln -s docs .gitea
            CI definitions             | .forgejo./w.yml          | put .forgejo./w.yml x
            CI definitions             | ci/Jenkinsfile           | put ci/Jenkinsfile x
            agent configuration        | sub/.claude/settings.json | put sub/.claude/settings.json x
            agent configuration        | sub/.claude./settings.json | put sub/.claude./settings.json x
            agent configuration        | .MCP.json                | put .MCP.json x
            agent configuration        | .codex/config.toml       | put .codex/config.toml x
            private key files          | deploy/id_ed25519        | put deploy/id_ed25519 x
            submodule and LFS settings | .gitmodules              | put .gitmodules ''
            submodule and LFS settings | .lfsconfig               | put .lfsconfig x
            a gitlink                  | nested                   | git init -q nested; git -C nested commit -q --allow-empty -m x
            Git LFS                    | .gitattributes           | put .gitattributes '*.bin filter=lfs'
            a private key              | é/a.txt                  | mkdir é; openssl genpkey -algorithm ed25519 > é/a.txt
            """)
    void refusesByDefaultEvenIfALaterCommitUndoesIt(String rule, String path, String script) throws IOException {
        Event.Delivery event = run.run(script + "; commit; git revert --no-edit HEAD; put ok.txt x; commit");

        assertRefused(event, rule, path + " in commit " + run.agent("git rev-parse HEAD~2"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            é/a.txt in commit      | put é/a.txt "key=$T"; commit
            a.bin in commit        | { head -c 65530 /dev/zero; echo "$T"; } > a.bin; commit
            link in commit         | ln -s "$T" link; commit
            name in commit         | put "$T/a.txt" x; commit
            message or headers     | put a x; git add -A; git commit -qm "Use $T"
            message or headers     | put a x; git add -A; git commit -qm A --author "A <$T@example.com>"
            side.txt in commit     | git checkout -q --orphan side; put side.txt "$T"; commit; git checkout -q agent/run; git merge -q --allow-unrelated-histories -s ours -m M side; put a x; commit
            """)
    void findsAFormatOrARunsSecretAnywhereAndKeepsTheRest(String where, String script) throws IOException {
        for (String secret : List.of(TOKEN, SECRET)) {
            run = newRun();
            run.addRunSecret("npm.token", SECRET + "\n");

            Event.Delivery event = run.run("T=" + secret + "; " + script);

            assertRefused(event, secret.equals(TOKEN) ? "a GitHub token" : "the value of the secret npm.token", where);
            assertThat(event.kept().reason()).contains("replaced with REDACTED", where);
            assertThat(run.log.toString(UTF_8)).doesNotContain(secret);
            if (event.kept().commit() != null) {
                assertThat(inKeptWork("git cat-file --batch-all-objects --batch | tr -d '\\0'"))
                        .doesNotContain(secret);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"UTF-16LE, true", "UTF-16BE, true", "UTF-16LE, false", "UTF-16BE, false"})
    void findsCredentialsInUtf16AndRedactsThemInThatEncoding(Charset encoding, boolean hasByteOrderMark)
            throws IOException {
        String secret = "correct-hörse-battery";
        String text = (hasByteOrderMark ? "\uFEFF" : "") + "# 密钥 😀\r\n".repeat(10_000) + "token=%s\r\npassword=%s";
        run.addRunSecret("key", secret);
        run.init();
        Files.write(
                run.paths.workspace().resolve("app/a.ini"),
                text.formatted(TOKEN, secret).getBytes(encoding));
        run.agent("commit");

        assertRefused(run.deliver(), "a GitHub token", "line 10001 of a.ini");
        assertThat(inKeptWork("git show kept:a.ini | sha256sum"))
                .startsWith(Text.sha256(text.formatted("REDACTED", "REDACTED").getBytes(encoding)));
    }

    @ParameterizedTest
    @CsvSource({"harmless, A a.ini A b.txt", SECRET + ", A b.txt"})
    void findsPlainTextThatWasAppendedToUtf16(String inUtf16, String kept) throws IOException {
        run.addRunSecret("key", SECRET);

        Event.Delivery event = run.run(
                "echo " + inUtf16 + " | iconv -t UTF-16 > a.ini; echo " + TOKEN + " >> a.ini; put b.txt b; commit");

        assertRefused(event, "a GitHub token", "a.ini");
        assertThat(inKeptWork(changes("kept"))).isEqualTo(kept);
        assertThat(inKeptWork("git cat-file --batch-all-objects --batch | tr -d '\\0'"))
                .doesNotContain(TOKEN, SECRET);
    }

    @Test
    void aUtf16FileMayKeepTheCredentialThatItHad() throws IOException {
        inFreshClone("echo " + TOKEN + " | iconv -t UTF-16LE > a.ini; commit; git push -q");

        assertThat(run.run("echo more | iconv -t UTF-16LE >> a.ini; commit").reason())
                .isNull();
    }

    @Test
    void findsAnAppTokenOf520Characters() throws IOException {
        assertRefused(
                run.run("put a.txt ghs" + "_" + "aB3.x-9_".repeat(64) + "abcd; commit"), "a GitHub token", "a.txt");
    }

    @Test
    void checksThePullRequestsTextAndKeepsTheCommitsWithoutIt() throws IOException {
        run.summary = "I used " + TOKEN;
        assertRefused(run.run(COMMIT), "a GitHub token", "the agent's summary");
        assertThat(run.kept(KeptFile.SUMMARY).orElseThrow()).asString(UTF_8).isEqualTo("I used REDACTED");

        run = newRun();
        run.title = TextTemplate.of(TOKEN);
        Event.Delivery refused = run.run(COMMIT);
        assertRefused(refused, "a GitHub token", "title");
        assertThat(refused.reason()).endsWith("remove the value from the recipe or the Agent's parameters");
    }

    @Test
    void aShortSecretIsNotScannedFor() throws IOException {
        run.addRunSecret("short", "production!");

        assertThat(run.run("put a.txt 'production!'; commit").url()).isNotNull();
    }

    @Test
    void whatTheStartCommitAlreadyHadIsNotAViolation() throws IOException {
        inFreshClone(
                "put .github/ci.yml x; put fixture.txt " + TOKEN + "; put other.txt " + SECRET
                        + "; put old.nix stateVersion; " + POINTER
                        + " 1 > lfs.bin; put .gitattributes '*.bin filter=lfs';"
                        + " git add -A; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub; git commit -qm Fixtures; git push -q");
        run.addRunSecret("key", SECRET);
        run.policy = policy("denyPatterns: [stateVersion]");

        Event.Delivery event = run.run(
                "echo more >> fixture.txt; git mv old.nix new.nix; cp other.txt copy.txt; echo '*.txt text' >> .gitattributes; commit");

        assertThat(event.reason()).isNull();
        assertThat(event.change().files()).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {POINTER + " 2 > lfs.bin", "echo real content > lfs.bin", "put assets/lfs.bin new"})
    void refusesAChangedLfsFileByName(String script) throws IOException {
        inFreshClone(POINTER + " 1 > lfs.bin; put .gitattributes '*.bin filter=lfs'; commit; git push -q");

        assertRefused(run.run(script + "; commit"), "Git LFS", "lfs.bin in commit");
    }

    @Test
    void allowPathsExemptsAPathExceptFromTheScanForTheRunsSecrets() throws IOException {
        run.policy = policy("{ denyPaths: ['*.txt'], allowPaths: [/.github/dependabot.yml, Fixtures/] }");
        assertThat(run.run("put .github/dependabot.yml x; put fixtures/id_rsa x; put fixtures/a.txt " + TOKEN
                                + "; commit")
                        .url())
                .isNotNull();

        run = newRun();
        run.generatedBranch = true;
        run.policy = policy("allowPaths: [fixtures/]");
        run.addRunSecret("key", SECRET);
        assertThat(run.run("put fixtures/a.txt " + SECRET + "; commit").reason())
                .contains("the value of the secret key");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            denyPaths: [keys/]             | denyPaths                | a/KEYS          | mkdir a; ln -s x a/KEYS
            denyPaths: [flake.lock]        | denyPaths                | flake.lock      | git rm -q flake.lock
            denyPaths: [flake.lock]        | denyPaths                | flake.lock      | chmod +x flake.lock
            denyPatterns: [stateVersion]   | denyPatterns stateVersion | host.nix       | sed -i /stateVersion/d host.nix
            denyPatterns: ['^eval$']       | denyPatterns ^eval$      | new.bin         | printf '\\0\\neval\\r\\n' > new.bin
            denyPatterns: ['^eval$']       | denyPatterns ^eval$      | new.ps1         | printf 'eval\\r\\n' > x; iconv -t UTF-16 x > new.ps1; rm x
            denyPatterns: ['^eval$']       | denyPatterns ^eval$      | new.sh          | printf '\\377\\376\\neval\\n' > new.sh
            maxFiles: 2                    | maxFiles 2               | changes 3 files | touch a b c
            maxLines: 2                    | maxLines 2               | changes 3 lines | seq 2 > flake.lock
            """)
    void enforcesTheRecipesPolicy(String yaml, String rule, String where, String script) throws IOException {
        inFreshClone("put flake.lock x; printf 'a\\nstateVersion = 1\\n' > host.nix; commit; git push -q");
        run.policy = policy(yaml);

        assertRefused(run.run(script + "; commit"), rule, where);
    }

    @Test
    void aChangeBesideADeniedLineInUtf16Passes() throws IOException {
        inFreshClone("printf 'a\\nstateVersion = 1\\n' | iconv -t UTF-16 > host.ps1; commit; git push -q");
        run.policy = policy("denyPatterns: [stateVersion]");

        assertThat(run.run("printf 'b\\nstateVersion = 1\\n' | iconv -t UTF-16 > host.ps1; commit")
                        .url())
                .isNotNull();
    }

    @Test
    void workAtTheLimitsAndBesideADeniedLinePasses() throws IOException {
        inFreshClone("printf 'a\\nstateVersion = 1\\n' > host.nix; commit; git push -q");
        run.policy =
                policy("{ maxFiles: 1, maxLines: 2, denyPatterns: [stateVersion], denyPaths: ['*.nix', '!host.nix'] }");

        assertThat(run.run("sed -i s/^a/b/ host.nix; commit").url()).isNotNull();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(ints = 1)
    void sizeLimitsCoverEarlierRunsOnTheSameBranch(Integer depth) throws IOException {
        inFreshClone(
                "for i in 1 2; do put $i x; commit; done; git push -q origin HEAD:refs/heads/agent/run; git reset -q --hard HEAD~2; for i in $(seq 20); do put base$i x; commit; done; git push -q");
        run.ref = "agent/run";
        run.depth = depth;
        run.policy = policy("maxFiles: 2");

        assertRefused(run.run(COMMIT), "maxFiles 2", "changes 3 files");
    }

    private void givenABranchBehindABaseThatFixedItsWorkflow() throws IOException {
        inFreshClone(
                "put .github/ci.yml unsafe; commit; git push -q; put .github/theirs.yml x; commit; git push -q origin HEAD:refs/heads/agent/run;"
                        + " git reset -q --hard HEAD~; put .github/ci.yml safe; commit; git push -q");
        run.ref = "agent/run";
    }

    @Test
    void mergingTheBaseIsOrdinaryWork() throws IOException {
        givenABranchBehindABaseThatFixedItsWorkflow();

        assertThat(run.run("git merge -q origin/main -m Merge; " + COMMIT)
                        .change()
                        .files())
                .isEqualTo(2);
    }

    @Test
    void aMergeCannotUndoTheBasesChangeToAWorkflow() throws IOException {
        givenABranchBehindABaseThatFixedItsWorkflow();

        assertRefused(
                run.run("git merge -q -s ours origin/main -m Merge; " + COMMIT), "CI definitions", ".github/ci.yml");
    }

    @Test
    void aMergeCannotUndoTheBranchsOwnChangeToAWorkflow() throws IOException {
        givenABranchBehindABaseThatFixedItsWorkflow();

        assertRefused(
                run.run("git merge -q --no-commit origin/main 2>&1; git rm -qf .github/theirs.yml; " + COMMIT),
                "CI definitions",
                ".github/theirs.yml");
    }

    @Test
    void aBackslashInAPathNeitherMatchesAllowPathsNorEvadesDenyPaths() throws IOException {
        run.policy = policy("{ allowPaths: [fixtures/], denyPaths: ['/deploy/*.yml'] }");
        assertRefused(run.run("put '.github/workflows/a\\fixtures\\b.yml' x; commit"), "CI definitions", "b.yml");

        Policy same = run.policy;
        run = newRun();
        run.policy = same;
        assertRefused(run.run("put 'deploy/a\\b.yml' x; commit"), "denyPaths", "b.yml");
    }

    @Test
    void aSecretThatOnlyFormattingOrAnEncodingRevealsIsFound() throws IOException {
        run.summary = TOKEN.replace("_", "_\u0001");
        assertRefused(run.run(COMMIT), "a GitHub token", "the pull request's text");

        run = newRun();
        assertRefused(
                run.run("put a x; git add -A; printf 'x\\n\\n" + TOKEN
                        + "' | iconv -t IBM037 | git -c i18n.commitEncoding=IBM037 commit -q --cleanup=verbatim -F -"),
                "a GitHub token",
                "message");
    }

    @Test
    void aLargeDiffAndAMoveOfManyIdenticalFilesAreMeasured() throws IOException {
        inFreshClone(
                "seq 100000 > lock; seq 200000 | cut -c1 > digits; mkdir a; (cd a; seq 5000 | xargs touch); commit; git push -q");
        run.asProcess = true;

        ChangeSummary change = run.run(
                        "sed -i '1s/$/x/; $s/$/x/' lock; seq 200000 | rev | cut -c1 > digits; git mv a b; commit")
                .change();

        assertThat(change.files()).isEqualTo(5002);
        assertThat(change.additions()).isEqualTo(change.deletions()).isBetween(90_000, 200_002);
    }

    @Test
    void filesOfMillionsOfShortLinesFitIntoMemory() throws IOException {
        inFreshClone("head -c 8000000 /dev/zero | tr '\\0' '\\n' > empty; commit; git push -q");
        run.asProcess = true;

        ChangeSummary change = run.run(
                        "echo x >> empty; (echo '<<< a'; head -n 4000000 empty | sed s/^/a/) > short; commit")
                .change();

        assertThat(change.additions()).isEqualTo(12_000_002);
    }

    @Test
    void aMergeCannotBringInAnotherBranchsWorkflow() throws IOException {
        inFreshClone("put .github/old.yml x; commit; git push -q origin HEAD:refs/heads/abandoned");

        assertRefused(
                run.run(COMMIT + "; git merge -q origin/abandoned -m Merge"), "CI definitions", ".github/old.yml");
    }

    @ParameterizedTest
    @ValueSource(strings = {".git", ".GIT", "git~1", ".g\u200cit", ".git .", "..", ".git::$INDEX_ALLOCATION"})
    void refusesTreesThatFsckRejectsEvenWhereAllIsAllowed(String name) throws IOException {
        run.policy = policy("allowPaths: ['*']");

        Event.Delivery event = run.run("""
                inner=$(printf '100644 blob %%s\\tconfig\\n' $(git rev-parse HEAD:README.md) | git mktree)
                tree=$(printf '040000 tree %%s\\t%%s\\n' $inner '%s' | git mktree)
                git update-ref HEAD $(git commit-tree -p HEAD -m Bad $tree); ! git fsck --strict 2>/dev/null""".formatted(name));

        assertRefused(event, "git's fsck", "");
    }

    @Test
    void namesThePatternThatMatchedAmongSeveralAndSaysWhatToChange() throws IOException {
        run.policy = policy("denyPatterns: [first, second, third]");

        Event.Delivery event = run.run("put a.txt harmless; put b.txt second; commit");

        assertRefused(event, "denyPatterns second", "b.txt in commit");
        assertThat(event.reason()).endsWith("narrow or remove the pattern in delivery.policy.denyPatterns");
    }
}
