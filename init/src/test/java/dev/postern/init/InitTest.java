package dev.postern.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.net.NetworkSettings;
import dev.postern.kit.Command;
import dev.postern.kit.PrivateCa;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.Checkout;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.InputPlan;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class InitTest extends InitFixture {
    @Test
    void startsTheRunsBranchAtTheBaseWithEveryBranchAndTagAndNoCredential() throws IOException {
        String release = inFreshClone("git checkout -qb release; " + COMMIT
                + "; git tag v1; git push -q origin release v1; git rev-parse HEAD");
        run.branches = new Branches("agent/run", "release");

        assertThat(run.init().status()).isEqualTo(Event.Lifecycle.Progress.SUCCEEDED);

        assertThat(run.initResult())
                .isEqualTo(InitResult.of(new Checkout(URI.create(run.url), run.branches, release, release)));
        assertThat(run.agent("git status -sb; git tag; git rev-parse -q --verify origin/main >/dev/null; cat a.txt"))
                .isEqualTo("## agent/run\nv1\none");
        assertThat(run.agent("grep -rliE 'authorization|" + GitHubStandIn.TOKEN + "' .. || true"))
                .isEmpty();
        assertThat(run.agent("git config user.email")).isEqualTo(Author.DEFAULT.email());
        assertThatThrownBy(() -> run.agent("git push origin HEAD")).hasMessageContaining("could not read Username");
    }

    @ParameterizedTest
    @ValueSource(strings = {"topic", "v1", "refs/pull/7/head", "SHA"})
    void startsAtAnyKindOfRef(String ref) throws IOException {
        String commit = inFreshClone(
                COMMIT
                        + "; git tag -am one v1; git push -q origin HEAD:refs/heads/topic v1 HEAD:refs/pull/7/head; git rev-parse HEAD");
        run.ref = ref.replace("SHA", commit.substring(0, 10));

        run.init();

        assertThat(run.initResult().checkout().start()).isEqualTo(commit).isEqualTo(run.agent("git rev-parse HEAD"));
    }

    @ParameterizedTest
    @CsvSource({"main, 1", "v1, 1", "topic, 4"})
    void aShallowCloneReachesOnlyAsFarAsWhereItLeftTheBase(String ref, int commits) throws IOException {
        inFreshClone(
                "for i in 1 2; do put $i x; commit; done; git tag v1; git push -q origin main v1 main:unrelated; put 3 x; commit; git push -q origin HEAD:refs/heads/topic");
        run.ref = ref;
        run.depth = 1;

        assertThat(run.init().reason()).isNull();

        assertThat(run.agent("git rev-list --count HEAD")).isEqualTo(Integer.toString(commits));
        assertThat(run.agent("git branch -r")).doesNotContain("unrelated");
    }

    @Test
    void namesAnUnknownRefOrBase() throws IOException {
        run.ref = "nope";
        assertThat(run.init().reason()).startsWith("the ref nope was not found in " + run.url);

        run = newRun();
        run.ref = "main";
        run.branches = new Branches("agent/run", "trunk");
        assertThat(run.init().reason())
                .isEqualTo("the base branch trunk was not found in " + run.url + ": check delivery.pullRequest.base");
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(ints = 1)
    void continueBranchStartsAtItsTipIfItExists(Integer depth) throws IOException {
        for (String branch : List.of("main", "agent/run")) {
            String tip = inFreshClone(COMMIT.replace("one", branch) + "; git push -q origin HEAD:refs/heads/" + branch
                    + "; git rev-parse HEAD");
            run = newRun();
            run.continueBranch = true;
            run.depth = depth;

            run.init();

            assertThat(run.initResult().checkout().start()).isEqualTo(tip);
        }
    }

    @Test
    void namesAWrongToken() throws IOException {
        Files.writeString(run.paths.secrets().resolve("TOKEN"), "wrong-token");

        assertThat(run.init().reason())
                .isEqualTo(
                        "authentication failed for " + run.url
                                + ": HTTP 401 Invalid username or token; store a valid token under the key TOKEN of agent-secrets");
        assertThat(run.paths.terminationMessage()).content().contains("authentication failed");
    }

    @Test
    void withoutDeliveryTheAgentGetsTheTokenAndCanPush() throws IOException {
        run.branches = null;

        run.init();
        run.agent(COMMIT + "; git push -q; git checkout -qb mine; git push -q");

        assertThat(run.initResult().tokens())
                .isEqualTo(Map.of("GH_TOKEN", GitHubStandIn.TOKEN, "MY-TOKEN", GitHubStandIn.TOKEN));
        assertThat(onOrigin("git ls-tree --name-only main")).isEqualTo("README.md\na.txt");
        assertThat(branches()).isEqualTo("main mine");
    }

    @Test
    void clonesAnEmptyRepositoryWithoutDelivery() throws IOException {
        onOrigin("git update-ref -d refs/heads/main");
        run.branches = null;

        assertThat(run.init().reason()).isNull();
    }

    @Test
    void aRedirectToAnotherOriginGetsNoCredential() throws IOException {
        try (Server elsewhere = new Server(_ -> Server.Response.json(200, Map.of()))) {
            github.intercept((request, _) -> Server.Response.redirect(301, elsewhere.url() + request.uri()));

            assertThat(run.init().reason()).contains("another origin");
            assertThat(elsewhere.requests()).isEmpty();
        }
    }

    @Test
    void stagesWhatThePlanNames() throws IOException {
        Command.sh(
                Files.createDirectories(run.paths.installation()),
                "mkdir -p runtime/bin cli; touch cli/claude; install /dev/null runtime/bin/java");

        run.init(new InitPlan(
                List.of(), null, Author.DEFAULT, List.of("runtime"), NetworkSettings.DIRECT, 1, InputPlan.NONE));

        assertThat(run.paths.stage().resolve("runtime/bin/java")).isExecutable();
        assertThat(run.paths.stage().resolve("cli")).doesNotExist();
    }

    @Test
    void theCloneIsRetried() throws IOException {
        interceptOnce(
                request -> request.body().contains("command=fetch"), (_, _) -> new Server.Response(502, Map.of(), ""));

        assertThat(run.init().reason()).isNull();
        assertThat(run.log.toString(UTF_8)).contains("HTTP 502");
    }

    @Test
    void anUnknownCaIsRefusedAndTheChartValueIsNamed() throws Exception {
        PrivateCa ca = PrivateCa.create(folder, "127.0.0.1");
        try (GitHubStandIn untrusted = new GitHubStandIn(folder, "127.0.0.1", ca.server())) {
            untrusted.createRepository("acme/app");
            RunFolders overTls = new RunFolders(folder.resolve("pod"), untrusted);

            assertThat(overTls.init().reason()).contains("not trusted", "network.caBundle");
            assertThat(untrusted.requests()).isEmpty();
        }
    }
}
