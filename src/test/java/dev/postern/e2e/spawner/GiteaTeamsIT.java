package dev.postern.e2e.spawner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.e2e.fixtures.GiteaOrganization;
import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.e2e.fixtures.Scenario;
import dev.postern.e2e.fixtures.SpawnerFixture;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.RepoName;
import io.fabric8.kubernetes.api.model.Event;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Tests which users count as writers of an organization's repository, depending on which teams the token can see. */
class GiteaTeamsIT {
    private static final String DEVELOPERS =
            "{ name: developers, permission: read, units_map: { repo.code: write, repo.issues: write, repo.pulls: write, repo.wiki: read } }";
    private static final String TRIAGERS =
            "{ name: triagers, permission: read, units_map: { repo.code: read, repo.issues: write, repo.pulls: write } }";

    private final GiteaOrganization org = GiteaOrganization.create();

    @AutoClose("delete")
    private SpawnerFixture spawner;

    private IssueTracker trackerOf(String bot) throws RunFailure {
        byte[] token = GiteaOrganization.createToken(bot).getBytes(UTF_8);
        ForgeHttpClient http = new ForgeHttpClient(NetworkSettings.DIRECT);
        RepoName repo = new RepoName(org.name(), "app");
        return Forges.issueTracker(
                http,
                new ForgeRef("gitea", URI.create(GiteaRepo.URL + "/api/v1"), repo),
                Forges.credentials(
                                http, _ -> Optional.of(token), new SecretMasker(), new Retries(Instant.EPOCH, _ -> {}))
                        .openSession(new CredentialSource.Token("key"), repo, TokenPermissions.WRITE_ISSUES));
    }

    private static List<String> writers(IssueTracker tracker, List<String> users) throws RunFailure {
        List<String> writers = new ArrayList<>();
        for (String user : users) {
            if (tracker.access(user).canWrite()) {
                writers.add(user);
            }
        }
        return writers;
    }

    /** Asks Gitea itself. Only the user or a site admin can make this query, so Postern cannot use it. */
    private boolean canPush(String user) {
        return GiteaRepo.api("GET", "repos/search?q=app&limit=50&sort=id&order=desc&sudo=" + user, null)
                .path("data")
                .valueStream()
                .anyMatch(repo ->
                        repo.path("full_name").asText().equals(org.repo().fullName())
                                && repo.at("/permissions/push").asBoolean());
    }

    @Test
    void neverReportsAFalseWriterWhicheverTeamsTheTokenCanSee() throws RunFailure {
        String developers = org.createTeam(DEVELOPERS);
        String everywhere = org.createTeam(
                "{ name: everywhere, permission: read, includes_all_repositories: true, units_map: { repo.code: write, repo.issues: read } }");
        String elsewhere = org.createTeam(DEVELOPERS.replace("developers", "elsewhere"));
        GiteaRepo.api("DELETE", elsewhere + "/repos/" + org.repo().fullName(), null);
        List<String> users = new ArrayList<>(List.of(
                org.createUser("developer", developers),
                org.createUser("everywhere", everywhere),
                org.createUser("admin", org.createTeam("{ name: admins, permission: admin, units: [repo.code] }")),
                org.createUser("owner", org.ownersTeam()),
                org.createCollaborator("writer", "write"),
                org.createCollaborator("reader", "read"),
                org.createUser("elsewhere", elsewhere),
                org.createUser("stranger")));
        List<String> writers = users.stream().filter(this::canPush).toList();
        assertThat(writers).isEqualTo(users.subList(0, 5));
        IssueTracker writer = trackerOf(org.createCollaborator("bot1", "write"));
        IssueTracker admin = trackerOf(org.createCollaborator("bot2", "admin"));
        IssueTracker teammate = trackerOf(org.createCollaborator("bot3", "admin", developers, everywhere));
        IssueTracker owner = trackerOf(org.createUser("bot4", org.ownersTeam()));
        for (IssueTracker tracker : List.of(writer, admin, teammate, owner)) {
            assertThat(writers(tracker, users)).isEqualTo(writers);
            assertThat(tracker.access("no-such-user").canWrite()).isFalse();
        }

        users.add(org.createUser("triager", org.createTeam(TRIAGERS)));
        users.add(org.createUser(
                "watcher", org.createTeam("{ name: watchers, permission: read, units: [repo.code, repo.pulls] }")));
        assertThat(users).filteredOn(this::canPush).isEqualTo(writers);
        assertThat(writers(owner, users)).isEqualTo(writers);
        assertThat(writers(teammate, users)).isEqualTo(writers);
        assertThat(writers(admin, users)).isEqualTo(writers.subList(2, 5));
        assertThat(admin.access(users.getFirst()).reason()).contains("[developers, everywhere]");
        assertThat(writers(writer, users)).isEmpty();
        assertThat(writer.access(users.getFirst()).reason()).contains("an admin of the repository");

        users.add(org.createUser(
                "support", org.createTeam("{ name: support, permission: write, units: [repo.issues] }")));
        assertThat(users).filteredOn(this::canPush).isEqualTo(writers);
        assertThat(writers(owner, users)).isEqualTo(writers);
        for (IssueTracker tracker : List.of(writer, admin, teammate)) {
            assertThat(writers(tracker, users)).isSubsetOf(writers);
        }
    }

    @Test
    void aTeamsWriterStartsRunsAndEachIgnoredRequestLeavesOneEvent() {
        String developers = org.createTeam(DEVELOPERS);
        String developer = org.createUser("developer", developers);
        String triager = org.createUser("triager", org.createTeam(TRIAGERS));
        String token = GiteaOrganization.createToken(org.createCollaborator("bot", "admin", developers));
        spawner = SpawnerFixture.forIssues(
                Scenario.forRepo(org.repo())
                        .withScript("echo \"$1\" >> log.txt; git add -A; git commit -qm Work")
                        .patchRepo("token_secret: " + Cluster.addSecretKey(token)),
                "followUp: { reviews: true }");
        spawner.addReadyLabel(spawner.openIssue(triager, "ignored"), triager);
        spawner.addReadyLabel(spawner.openIssue(triager, "wanted"), developer);
        AgentRun.assertSucceeded(spawner.awaitRun(1).awaitEnd());
        spawner.awaitLabels(2);

        spawner.addReadyLabel(3, developer);
        for (String reviewer : List.of(triager, developer)) {
            org.repo()
                    .repoApi(
                            "POST",
                            "/pulls/3/reviews?sudo=" + reviewer,
                            Map.of("event", "REQUEST_CHANGES", "body", "From " + reviewer));
        }
        AgentRun.assertSucceeded(spawner.awaitRun(2).awaitEnd());

        assertThat(org.repo().file("agents/issue-2", "log.txt"))
                .contains("wanted", developer)
                .doesNotContain(triager);
        await().atMost(AgentRun.SHORT_TIMEOUT)
                .untilAsserted(() -> assertThat(Cluster.CLIENT
                                .v1()
                                .events()
                                .withField("involvedObject.kind", "AgentSpawner")
                                .withField("involvedObject.name", spawner.scenario().name)
                                .list()
                                .getItems())
                        .map(Event::getMessage)
                        .satisfiesExactlyInAnyOrder(
                                label -> assertThat(label).contains("label", triager, "/app#1", "cannot write"),
                                label -> assertThat(label).contains("label", developer, "/app#3", "a pull request"),
                                review -> assertThat(review).contains("review", triager, "/app#3", "cannot write")));
    }
}
