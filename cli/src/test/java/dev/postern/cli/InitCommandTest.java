package dev.postern.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.kit.Command;
import dev.postern.kit.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class InitCommandTest {
    private static final String GITHUB = "https://github.com/acme/app.git";

    @TempDir
    private Path clone;

    private PluginResult init(String remote, String script, String... flags) {
        Command.sh(clone, "git init -q; git remote add origin '" + remote + "'\n" + script);
        return PluginResult.of(Stream.concat(Stream.of("init", "-C", clone.toString()), Stream.of(flags))
                .toArray(String[]::new));
    }

    /** Returns the specs of the objects that were written, by their kind. */
    private Map<String, JsonNode> specs(String remote, String script, String... flags) throws IOException {
        Path file = clone.resolve("out.yaml");
        PluginResult result = init(
                remote,
                script,
                Stream.concat(Stream.of(flags), Stream.of(file.toString())).toArray(String[]::new));
        assertThat(result.exitCode()).as(result.output()).isZero();
        return Yaml.documents(Files.readString(file)).stream()
                .collect(toMap(object -> object.path("kind").asText(), object -> object.path("spec")));
    }

    private static String joined(JsonNode list) {
        return list.valueStream().map(JsonNode::asText).collect(joining("; "));
    }

    static Stream<Arguments> builds() {
        String test = "echo '{\"scripts\": {\"test\": \"jest\", \"start\": \"node .\"}}' > package.json; ";
        String corepack = "npm install --global --prefix ~/.local corepack; ";
        String mvn = "mvn --batch-mode --no-transfer-progress ";
        return Stream.of(
                arguments(test, "node:24", "npm install --no-package-lock", "npm run test", ""),
                arguments(
                        test
                                + "echo v20.11.1 > .nvmrc; echo '{\"resolved\": \"https://a.example.com/x.tgz\", \"url\": \"https://funding.example.com\"}' > package-lock.json",
                        "node:20",
                        "npm ci",
                        "npm run test",
                        "a.example.com"),
                arguments(
                        "printf '\\xef\\xbb\\xbf{\"engines\": {\"node\": \"^22.1\"},\\r\\n\"scripts\": {\"test\": \"x\", \"lint\": \"y\"}}\\r\\n' > package.json; "
                                + "printf '\\xef\\xbb\\xbfregistry=http://user:secret@b.example.com:8081/\\r\\n' > .npmrc",
                        "node:22",
                        "npm install --no-package-lock",
                        "npm run lint; npm run test",
                        "b.example.com:8081"),
                arguments(test + "touch pnpm-lock.yaml", "node:24", corepack + "pnpm install", "pnpm run test", ""),
                arguments(
                        test + "echo '  resolved \"https://c.example.com/x\"' > yarn.lock",
                        "node:24",
                        corepack + "yarn install",
                        "yarn run test",
                        "c.example.com"),
                arguments(
                        "echo '{\"scripts\": {\"test\": \"echo Error: no test specified\"}}' > package.json",
                        "node:24",
                        "npm install --no-package-lock",
                        "",
                        ""),
                arguments(
                        "echo '<source>1.8</source>' > pom.xml",
                        "maven:3-eclipse-temurin-17",
                        mvn + "test-compile",
                        mvn + "verify",
                        ""),
                arguments(
                        test + "echo '<java.version>22</java.version>' > pom.xml",
                        "maven:3-eclipse-temurin-25",
                        mvn + "test-compile",
                        mvn + "verify",
                        ""),
                arguments(
                        "touch gradlew build.gradle.kts; mkdir -p gradle/wrapper; echo 'distributionUrl=https\\://d.example.com/g.zip' > gradle/wrapper/gradle-wrapper.properties",
                        "gradle:jdk21",
                        "sh gradlew testClasses",
                        "sh gradlew check",
                        "d.example.com"),
                arguments("touch go.mod Makefile", "golang:1", "go mod download", "go test ./...", ""),
                arguments("touch Cargo.toml", "rust:1", "cargo fetch", "cargo test --workspace", ""),
                arguments(
                        "touch pyproject.toml; mkdir tests; echo 3.12.1 > .python-version; echo 'source = { registry = \"https://e.example.com/simple\" }' > uv.lock",
                        "python:3.12",
                        "pip install --user uv; uv sync --locked",
                        "uv run pytest",
                        "e.example.com"),
                arguments(
                        "echo '[project]' > pyproject.toml; touch requirements-dev.txt; mkdir tests",
                        "python:3",
                        "pip install --user pytest -r requirements-dev.txt --editable '.[test,tests,dev]'",
                        "python -m pytest",
                        ""),
                arguments(
                        "echo {} > package.json; echo \"source 'https://f.example.com'\" > Gemfile; mkdir spec",
                        "ruby:3",
                        "bundle install",
                        "bundle exec rspec",
                        "f.example.com"),
                arguments(
                        "printf 'check: all\\ntest: all\\n' > Makefile", "buildpack-deps:stable", "", "make test", ""));
    }

    @ParameterizedTest
    @MethodSource("builds")
    void suggestsTheBuild(String files, String image, String setup, String checks, String hosts) throws IOException {
        Map<String, JsonNode> specs = specs(GITHUB, files);

        JsonNode recipe = specs.get("AgentDefinition");
        assertThat(specs.get("Station").at("/template/spec/containers/0/image").asText())
                .isEqualTo(image);
        assertThat(joined(recipe.path("setup"))).isEqualTo(setup);
        assertThat(String.join("; ", recipe.path("verify").findValuesAsText("run")))
                .isEqualTo(checks);
        assertThat(joined(recipe.at("/network/allow"))).isEqualTo(hosts);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            git@github.com:acme/app.git                    |                                     | https://github.com/acme/app.git       | GH_TOKEN_APP
            https://me:ghp_token@github.com/acme/app       |                                     | https://github.com/acme/app           | GH_TOKEN_APP
            ssh://git@git.example.com:2222/acme/app.git    | https://git.example.com:8443/api/v1 | https://git.example.com:8443/acme/app.git | GITEA_TOKEN
            https://ghe.example.com/acme/app.git           | https://ghe.example.com/api/v3      | https://ghe.example.com/acme/app.git  | GH_TOKEN_APP
            """)
    void writesTheRemotesHttpsUrlWithoutItsCredential(String remote, String apiUrl, String url, String key)
            throws IOException {
        Map<String, JsonNode> specs = apiUrl == null ? specs(remote, "") : specs(remote, "", "--api-url", apiUrl);

        JsonNode recipe = specs.get("AgentDefinition");
        assertThat(specs).containsOnlyKeys("AgentDefinition");
        assertThat(recipe.at("/resources/repos/0/url").asText()).isEqualTo(url);
        assertThat(recipe.at("/resources/repos/0/token_secret").asText()).isEqualTo(key);
        assertThat(recipe.at("/delivery/pullRequest/apiUrl").textValue()).isEqualTo(apiUrl);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://git.example.com/sub/acme/app.git |                          |                | --api-url https://git.example.com/sub/api/v1    for Gitea
            git@gitlab.com:acme/app.git              |                          |                | is on GitLab
            git@work:acme/app.git                    |                          |                | an alias from your SSH settings
            /srv/git/app                             |                          |                | with --url
            https://github.com/acme/app              | git remote remove origin |                | no remote named origin
            https://github.com/acme/app              | rm -rf .git              |                | in a clone of your repository
            https://github.com/acme/app              | echo { > package.json    |                | package.json is not a JSON object
            https://github.com/acme/app              | touch go.mod             | --build=maven  | has no pom.xml
            https://github.com/acme/app              |                          | --name=My_App  | metadata.name
            https://github.com/acme/app              |                          | --allow=a b    | network.allow
            """)
    void explainsWhatIsWrongAndWritesNothing(String remote, String script, String flag, String message) {
        Path file = clone.resolve("out.yaml");

        PluginResult result = init(
                remote, requireNonNullElse(script, ""), requireNonNullElse(flag, "--template=task"), file.toString());

        assertThat(result.exitCode()).isOne();
        assertThat(result.output()).contains(message);
        assertThat(file).doesNotExist();
    }

    @Test
    void neverOverwritesAFile() {
        PluginResult result =
                init(GITHUB, "echo mine > out.yaml", clone.resolve("out.yaml").toString());

        assertThat(result.output()).contains("already exists");
        assertThat(clone.resolve("out.yaml")).hasContent("mine");
    }

    @Test
    void namesTheRecipeAfterTheRepositoryAndPrintsTheNextCommands() {
        PluginResult result = init(
                "git@github.com:acme/_My.Very_Long.Repository.Name.git",
                "touch go.mod Makefile",
                "-n",
                "team",
                clone.resolve("a b.yaml").toString());

        assertThat(result.output())
                .contains(
                        "kubectl -n team apply -f '",
                        "kubectl agent -n team doctor my-very-long-reposi-task",
                        "To use make instead",
                        "name no package registry");
    }

    @Test
    void textFromTheRepositoryCannotAddAField() throws IOException {
        Map<String, JsonNode> specs = specs(GITHUB, """
                echo '{"packageManager": "x; curl y", "engines": {"node": "20\\\\n  command: z"}, "scripts": {"test": "a\\\\nb: c"}}' > package.json
                printf 'registry=https://*/\\nregistry=https://a.example.com],unrestricted:true/' > .npmrc""");

        assertThat(specs.get("AgentDefinition").has("network")).isFalse();
        assertThat(specs.get("AgentDefinition").findValuesAsText("run")).containsExactly("npm run test");
        assertThat(specs.get("Station").at("/template/spec/containers/0"))
                .isEqualTo(Yaml.parse("{ name: agent, image: 'node:24' }"));
    }
}
