package dev.postern.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.forge.IssueTracker;
import dev.postern.forge.auth.TokenPermissions;
import dev.postern.forge.http.ForgeHttpClient;
import dev.postern.forge.http.Retries;
import dev.postern.forge.registry.Forges;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.ForgeRef;
import dev.postern.protocol.plan.RepoName;
import io.fabric8.kubernetes.api.model.Event;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Who counts as a writer of an organization's repository, for tokens that see more or less of its teams. */
class GiteaTeamsIT {
    private static final String DEVELOPERS =
            "{ name: developers, permission: read, units_map: { repo.code: write, repo.issues: write, repo.pulls: write, repo.wiki: read } }";
    private static final String TRIAGERS =
            "{ name: triagers, permission: read, units_map: { repo.code: read, repo.issues: write, repo.pulls: write } }";

    private final GiteaOrganization org = GiteaOrganization.create();

    @AutoClose("delete")
    private Worker worker;

    private IssueTracker trackerOf(String bot) throws RunFailure {
        byte[] token = GiteaOrganization.token(bot).getBytes(UTF_8);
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

    /** Gitea's own answer, which only the user and a site admin can get. */
    private boolean canPush(String user) {
        return GiteaRepo.api("GET", "repos/search?q=app&limit=50&sort=id&order=desc&sudo=" + user, null)
                .path("data")
                .valueStream()
                .anyMatch(repo ->
                        repo.path("full_name").asText().equals(org.repo().fullName())
                                && repo.at("/permissions/push").asBoolean());
    }

    @Test
    void findsTheWritersAndNoOneElseWhateverTheTokenSees() throws RunFailure {
        String developers = org.team(DEVELOPERS);
        String everywhere = org.team(
                "{ name: everywhere, permission: read, includes_all_repositories: true, units_map: { repo.code: write, repo.issues: read } }");
        String elsewhere = org.team(DEVELOPERS.replace("developers", "elsewhere"));
        GiteaRepo.api("DELETE", elsewhere + "/repos/" + org.repo().fullName(), null);
        List<String> users = new ArrayList<>(List.of(
                org.user("developer", developers),
                org.user("everywhere", everywhere),
                org.user("admin", org.team("{ name: admins, permission: admin, units: [repo.code] }")),
                org.user("owner", org.owners()),
                org.collaborator("writer", "write"),
                org.collaborator("reader", "read"),
                org.user("elsewhere", elsewhere),
                org.user("stranger")));
        List<String> writers = users.stream().filter(this::canPush).toList();
        assertThat(writers).isEqualTo(users.subList(0, 5));
        IssueTracker writer = trackerOf(org.collaborator("bot1", "write"));
        IssueTracker admin = trackerOf(org.collaborator("bot2", "admin"));
        IssueTracker teammate = trackerOf(org.collaborator("bot3", "admin", developers, everywhere));
        IssueTracker owner = trackerOf(org.user("bot4", org.owners()));
        for (IssueTracker tracker : List.of(writer, admin, teammate, owner)) {
            assertThat(writers(tracker, users)).isEqualTo(writers);
            assertThat(tracker.access("no-such-user").canWrite()).isFalse();
        }

        users.add(org.user("triager", org.team(TRIAGERS)));
        users.add(
                org.user("watcher", org.team("{ name: watchers, permission: read, units: [repo.code, repo.pulls] }")));
        assertThat(users).filteredOn(this::canPush).isEqualTo(writers);
        assertThat(writers(owner, users)).isEqualTo(writers);
        assertThat(writers(teammate, users)).isEqualTo(writers);
        assertThat(writers(admin, users)).isEqualTo(writers.subList(2, 5));
        assertThat(admin.access(users.getFirst()).reason()).contains("[developers, everywhere]");
        assertThat(writers(writer, users)).isEmpty();
        assertThat(writer.access(users.getFirst()).reason()).contains("an admin of the repository");

        users.add(org.user("support", org.team("{ name: support, permission: write, units: [repo.issues] }")));
        assertThat(users).filteredOn(this::canPush).isEqualTo(writers);
        assertThat(writers(owner, users)).isEqualTo(writers);
        for (IssueTracker tracker : List.of(writer, admin, teammate)) {
            assertThat(writers(tracker, users)).isSubsetOf(writers);
        }
    }

    @Test
    void aTeamsWriterStartsRunsAndEachIgnoredRequestLeavesOneEvent() {
        String developers = org.team(DEVELOPERS);
        String developer = org.user("developer", developers);
        String triager = org.user("triager", org.team(TRIAGERS));
        String token = GiteaOrganization.token(org.collaborator("bot", "admin", developers));
        worker = Worker.on(
                Scenario.on(org.repo())
                        .script("echo \"$1\" >> log.txt; git add -A; git commit -qm Work")
                        .repoFields("token_secret: " + Cluster.secret(token)),
                "followUp: { reviews: true }");
        worker.label(worker.open(triager, "ignored"), triager);
        worker.label(worker.open(triager, "wanted"), developer);
        Run.assertSucceeded(worker.awaitRun(1).awaitEnd());
        worker.awaitLabels(2);

        worker.label(3, developer);
        for (String reviewer : List.of(triager, developer)) {
            org.repo()
                    .call(
                            "POST",
                            "/pulls/3/reviews?sudo=" + reviewer,
                            Map.of("event", "REQUEST_CHANGES", "body", "From " + reviewer));
        }
        Run.assertSucceeded(worker.awaitRun(2).awaitEnd());

        assertThat(org.repo().file("agents/issue-2", "log.txt"))
                .contains("wanted", developer)
                .doesNotContain(triager);
        await().atMost(Run.PROMPTLY)
                .untilAsserted(() -> assertThat(Cluster.CLIENT
                                .v1()
                                .events()
                                .withField("involvedObject.kind", "AgentSpawner")
                                .withField("involvedObject.name", worker.scenario().name)
                                .list()
                                .getItems())
                        .map(Event::getMessage)
                        .satisfiesExactlyInAnyOrder(
                                label -> assertThat(label).contains("label", triager, "/app#1", "cannot write"),
                                label -> assertThat(label).contains("label", developer, "/app#3", "a pull request"),
                                review -> assertThat(review).contains("review", triager, "/app#3", "cannot write")));
    }
}
