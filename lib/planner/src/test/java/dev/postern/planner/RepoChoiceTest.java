package dev.postern.planner;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.kit.Yaml;
import dev.postern.planner.plan.InitPlans;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import dev.postern.planner.run.ResolvedRun;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.remote.CredentialSource;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An Agent's {@code repo} and {@code targetRepo}, and the recipe's {@code allow}. */
class RepoChoiceTest {
    private static final String ALLOW = "[acme/web-*, '*/common', acme/*it]";

    private static RunRequest request(String url, String allow, String agent) throws IOException {
        return Runs.mainJob(
                """
                resources: { repos: [{ name: app, url: '%s', token_secret: T, allow: %s }] }
                delivery: { pullRequest: { apiUrl: 'https://git.example/forge/api/v1' } }
                """.formatted(url, allow),
                Yaml.patched(Yaml.parse("targetRepo: ''"), Yaml.parse(agent)).toString(),
                "{}");
    }

    private static List<String> problems(RunRequest request) throws IOException {
        return Runs.planner().problems(request).stream()
                .map(problem -> problem.reason() + " " + problem.field())
                .toList();
    }

    private static List<String> problems(String allow, String agent) throws IOException {
        return problems(request("https://git.example/forge/acme/app.git", allow, agent));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://git.example/forge/acme/app.git      | acme/web-shop | https://git.example/forge/acme/web-shop.git
            https://git.example/forge/acme/app/         | ACME/Web-Shop | https://git.example/forge/ACME/Web-Shop
            https://git.example/forge/forge/forge       | other/common  | https://git.example/forge/other/common
            git@git.example:acme/app.git                | acme/web-shop | https://git.example/forge/acme/web-shop.git
            """)
    void anAllowedRepositoryIsClonedFromTheSameServerAndGetsThePullRequest(String own, String repo, String url)
            throws IOException, Rejection {
        ResolvedRun run = Runs.planner().validate(request(own, ALLOW, "repo: " + repo));

        InitPlan.Clone clone = InitPlans.of(run).clones().getFirst();
        assertThat(clone.remote().url()).hasToString(url);
        assertThat(clone.remote().name()).hasToString(repo);
        assertThat(clone.remote().credential()).isEqualTo(new CredentialSource.Token("T"));
        assertThat(clone.path()).isEqualTo("app");
        assertThat(request(own, ALLOW, "repo: " + repo).spec().parameters()).containsEntry("repo", repo);
        assertThat(clone.allow()).contains("acme/web-*");
        assertThat(run.delivery().remote()).isEqualTo(clone.remote());
        assertThat(run.delivery().pullRequest().target().repo()).hasToString(repo);
    }

    @ParameterizedTest
    @ValueSource(strings = {"acme/secret", "ACME/Secret", "acme-x/web-shop", "x-acme/web-shop", "acme/common-x"})
    void anotherRepositoryIsRefused(String repo) throws IOException {
        assertThat(problems(ALLOW, "repo: " + repo)).containsExactly("RepoNotAllowed repo");
        assertThat(problems(ALLOW, "targetRepo: " + repo)).containsExactly("RepoNotAllowed targetRepo");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "acme/web-x/../secret",
                "acme/web-x/../../other/secret",
                "acme/web-x/secret",
                "acme/secret/x/common",
                "../common",
                "acme/web-%2f..%2fsecret",
                "acme/secret.git",
                "acme/secret.GIT",
                "acme/web-shop.wiki",
                "acme/secret?x=/common",
                "acme/secret#/common",
                "acme/web-x\\..\\secret",
                "acme/web-shop\n",
                " acme/web-shop",
                "acme/web-shop/",
                "acme/web-\u017Fhop",
                "//evil.example/common",
                "https://evil.example/common",
                "user@evil.example/common",
                "common"
            })
    void noOtherSpellingIsAccepted(String repo) throws IOException {
        assertThat(problems(ALLOW, "repo: " + Yaml.quote(repo))).containsExactly("InvalidRepo repo");
        assertThat(problems(ALLOW, "targetRepo: " + Yaml.quote(repo))).containsExactly("InvalidRepo targetRepo");
    }

    @Test
    void withoutAllowOnlyTheRecipesOwnRepositoryCanBeNamedAndAnyTarget() throws IOException {
        assertThat(problems("[]", "repo: acme/web-shop")).containsExactly("RepoNotAllowed repo");
        assertThat(problems("[]", "{ repo: Acme/App, targetRepo: upstream/app }"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"*", "acme", "acme/", "", "https://git.example/acme/*", "acme/app.git", "acme/[ab]"})
    void anEntryOfAllowMustBeAGlobForOwnerAndName(String glob) throws IOException {
        assertThat(problems("[acme/a, " + Yaml.quote(glob) + "]", "repo: acme/b"))
                .containsExactly("InvalidRepo resources.repos[0].allow[1]");
    }

    @Test
    void aRunForAnIssueClosesNoIssueOfAnotherRepository() throws IOException, Rejection {
        String url = "https://git.example/forge/acme/app.git";
        RunRequest elsewhere = request(url, ALLOW, "repo: acme/web-shop").withSampleIssue();
        RunRequest upstream = request(url, ALLOW, "targetRepo: acme/web-shop").withSampleIssue();

        assertThat(problems(elsewhere)).containsExactly("RepoNotAllowed repo");
        ResolvedRun run = Runs.planner().validate(upstream);
        assertThat(run.delivery().pullRequest().body().literals().getFirst()).startsWith("Closes acme/app#");
        assertThat(InitPlans.of(run).clones().getFirst().allow()).contains("acme/web-*");
    }

    @Test
    void onlyTheFirstRepositoryCanBeReplaced() throws IOException {
        String repos = "[{ name: a, url: acme/app, token_secret: T }, { name: b, url: acme/b, allow: [acme/*] }]";

        assertThat(problems(Runs.mainJob("resources: { repos: " + repos + " }", "{}", "{}")))
                .containsExactly("InvalidRepo resources.repos[1].allow");
        assertThat(problems(Runs.mainJob("{ resources: null, delivery: null }", "repo: acme/b", "{}")))
                .containsExactly("NoRepository repo");
    }
}
