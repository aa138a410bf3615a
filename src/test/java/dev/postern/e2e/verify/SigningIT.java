package dev.postern.e2e.verify;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.crds.agent.AgentStatus;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.kit.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SigningIT {
    /** Gitea trusts a key for signatures only after its owner has signed a challenge in the web form. */
    private static final String PROVE_KEY = """
            web() { curl --silent --fail --cookie jar --cookie-jar jar "$FORGE_URL/$1" "${@:2}"; }
            csrf() { web "$1" | grep -oP 'name="_csrf" value="\\K[^"]+' | head -n 1; }
            web user/login --data "_csrf=$(csrf user/login)&user_name=$NAME&password=$PASSWORD"
            fingerprint=$(ssh-keygen -lf key.pub | cut -d ' ' -f 2)
            token=$(web user/settings/keys --get --data-urlencode "verify_ssh=$fingerprint" | grep -oP 'readonly="" value="\\K[0-9a-f]{64}')
            web user/settings/keys --data "_csrf=$(csrf user/settings/keys)&type=verify_ssh&title=none&content=none" --data-urlencode "fingerprint=$fingerprint" \\
              --data-urlencode "signature=$(printf %s "$token" | ssh-keygen -q -Y sign -n gitea -f key)" >/dev/null""";

    @Test
    void giteaShowsEachCommitAsVerifiedAndItsRuleForSignaturesIsMet(@TempDir Path folder) throws IOException {
        Scenario scenario = Scenario.withScriptAgent(
                "git config user.email boss@example.com; " + Scenario.COMMIT + "; touch b.txt");
        String bot = scenario.name + "-bot";
        String password = UUID.randomUUID().toString();
        GiteaRepo.createUser(bot, password);
        Command.sh(folder, "ssh-keygen -q -t ed25519 -N '' -f key");
        GiteaRepo.api(
                "POST",
                "admin/users/" + bot + "/keys",
                Map.of("title", "bot", "key", Files.readString(folder.resolve("key.pub"))));
        Command.sh(folder, "NAME=%s PASSWORD=%s\n%s".formatted(bot, password, PROVE_KEY));
        scenario.repo.repoApi(
                "POST",
                "/branch_protections",
                Map.of("rule_name", "agent/*", "enable_push", true, "require_signed_commits", true));

        AgentStatus status = scenario.patchRecipe(
                        "delivery: { signingKey: %s, commitChanges: true, author: { name: Bot, email: %s@example.com } }"
                                .formatted(Cluster.addSecretKey(Files.readString(folder.resolve("key"))), bot))
                .withCheck("git cat-file commit HEAD | grep -q 'BEGIN SSH SIGNATURE'")
                .runToEnd();

        AgentRun.assertSucceeded(status);
        assertThat(scenario.repo.repoApi("GET", "/pulls/1/commits", null))
                .map(commit -> commit.at("/commit/verification/verified").asBoolean() + " "
                        + commit.at("/author/login").asText())
                .containsExactly("true " + bot, "true " + bot);
    }
}
