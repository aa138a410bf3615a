package dev.postern.planner.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.postern.common.text.Json;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Recipe;
import dev.postern.planner.Planner;
import dev.postern.planner.Readiness;
import dev.postern.planner.Runs;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.request.RunRequest;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceholdersTest {
    private static RunRequest run(String pullRequest, String parameters) throws IOException {
        return Runs.mainJob(
                "{ prompt: 'Fix {ticket} in {\"a\": {b}}', delivery: { pullRequest: " + pullRequest + " } }",
                "parameters: " + parameters,
                "{}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {}                                  | { ticket: null, tiket: x } | titleTemplate needs the parameter ticket, but the Agent has only tiket
            {}                                  | null                       | titleTemplate needs the parameter ticket, but the Agent has none
            { titleTemplate: '{a} {summary} {a}' } | { b: x }                | titleTemplate needs the parameters a, summary, but the Agent has only b, ticket
            { bodyTemplate: '#{n} {summary}' }  | {}                         | bodyTemplate needs the parameter n, but the Agent has only ticket
            """)
    void aNameThatThePullRequestNeedsMustBeGiven(String pullRequest, String parameters, String message) {
        assertThatThrownBy(() -> Runs.planner().render(run(pullRequest, parameters)))
                .hasMessage("the recipe's " + message + "; pass what is missing, or correct the template")
                .isInstanceOfSatisfying(
                        Rejection.class,
                        rejection -> assertThat(rejection.reason()).isEqualTo(Reason.MISSING_PARAMETER));
    }

    @Test
    void bracesInAPromptInAValueAndAroundOtherTextStayAsTyped() throws Exception {
        RunRequest run = run(
                "{ titleTemplate: 'Fix {ticket} {} { x }', bodyTemplate: '\\{name\\} {summary}' }",
                "{ ticket: '{other}' }");

        Map<String, String> files = Runs.planner().render(run).plan().getStringData();

        assertThat(files).containsEntry("prompt", "Fix {other} in {\"a\": {b}}");
        assertThat(Json.parseTree(files.get("courier.json"))
                        .at("/pullRequest/title/literals/0")
                        .asText())
                .isEqualTo("Fix {other} {} { x }");
    }

    @Test
    void bracesInTheBodysCodeNeedNoParameter() throws Exception {
        RunRequest run = run("{ bodyTemplate: 'Set ${HOME} and `{x}`: ```sh ls {y} ```' }", "{}");

        assertThat(Runs.planner().render(run).plan().getStringData().get("courier.json"))
                .contains("${HOME} and `{x}`: ```sh ls {y}");
    }

    @Test
    void aRecipeIsReadyWithoutItsAgentsParameters() throws Exception {
        Recipe recipe = run("{ bodyTemplate: '{n}' }", "{}").recipe();

        assertThat(Runs.planner().readiness(recipe, Planner.PLAIN_STATION)).isEqualTo(new Readiness(List.of(), false));
    }

    @Test
    void aSpawnerIsRejectedIfItsRecipeNeedsAParameterThatIssuesLack() throws Exception {
        assertThat(Runs.planner()
                        .issueTarget(run("{ titleTemplate: '{issue_title} {ticket}' }", "{}"))
                        .repo())
                .hasToString("acme/app");
        assertThatThrownBy(() -> Runs.planner().issueTarget(run("{ titleTemplate: '{issue_titel}' }", "{}")))
                .hasMessageContaining("needs the parameter issue_titel");
    }
}
