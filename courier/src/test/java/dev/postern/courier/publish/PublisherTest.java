package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.common.net.NetworkSettings;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.forge.PullRequestContent;
import dev.postern.git.Repositories;
import dev.postern.kit.Command;
import dev.postern.kit.Server;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.event.ChangeSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.CourierPlan;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.ForgeRef;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.Policy;
import dev.postern.protocol.plan.Remote;
import dev.postern.protocol.plan.RepoName;
import dev.postern.sinks.EventLog;
import dev.postern.sinks.EventPublisher;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.lib.Repository;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublisherTest {
    private static final RepoName APP = new RepoName("acme", "app");
    private static final String OMISSIONS = "The branch `spike` was not delivered.";

    @TempDir
    private Path folder;

    @AutoClose
    private GitHubStandIn github;

    @BeforeEach
    void start() throws IOException {
        github = new GitHubStandIn(folder, "127.0.0.1");
        Command.sh(
                folder,
                "git clone -q " + github.createRepository("acme/app")
                        + " clone; git -C clone commit -q --allow-empty -m Work");
    }

    private Event.Delivery publish() throws IOException, RunFailure {
        PodPaths paths = new PodPaths(folder);
        Files.writeString(Files.createDirectories(paths.secrets()).resolve("TOKEN"), GitHubStandIn.TOKEN);
        URI url = URI.create(github.cloneUrl("acme/app"));
        CourierPlan plan = new CourierPlan(
                "ns/run",
                "uid",
                new CourierPlan.FromSupervisor(0, 0),
                new Remote(url, APP, new CredentialSource.Token("TOKEN")),
                null,
                new Branches("agent/run", "main"),
                new CourierPlan.PullRequest(
                        new ForgeRef("github", URI.create(github.apiUrl()), APP),
                        "Title",
                        List.of(),
                        false,
                        List.of(),
                        List.of(),
                        false),
                Policy.DEFAULT,
                NetworkSettings.DIRECT,
                60);
        ApprovedChange work = new ApprovedChange(
                new ChangeSummary("agent/run", Command.sh(folder, "git -C clone rev-parse HEAD"), 1, 1, 0),
                new PullRequestContent("Title", OMISSIONS + "\n\n" + PullRequestContent.footer("ns/run"), false),
                OMISSIONS,
                false);
        SecretMasker masker = new SecretMasker();
        try (Repository repository = Repositories.openBare(folder.resolve("clone/.git"))) {
            return new Publisher(
                            plan,
                            repository,
                            paths,
                            masker,
                            new EventPublisher(new EventLog(new ByteArrayOutputStream()), masker),
                            new PushCancellation())
                    .publish(work, url, Instant.now().plusSeconds(60));
        }
    }

    private String body() {
        return github.pulls().all().getFirst().body();
    }

    @Test
    void anOpenPullRequestListsTheOmissionsOnceEvenIfEveryResponseIsLost() throws Exception {
        github.pulls().add("acme/app", "acme/app", "agent/run", "main");
        github.pulls().setBody(1, "Theirs");
        github.intercept((request, next) -> {
            Server.Response response = next.handle(request);
            return request.method().equals("PATCH") ? new Server.Response(502, Map.of(), "") : response;
        });

        assertThat(publish().reason()).isNull();
        assertThat(body()).startsWith("Theirs\n").containsOnlyOnce(OMISSIONS);
    }

    @Test
    void aNewPullRequestListsTheOmissionsOnce() throws Exception {
        publish();

        assertThat(body()).containsOnlyOnce(OMISSIONS);
    }

    @Test
    void aPullRequestThatSomeoneOpensDuringThePushListsTheOmissions() throws Exception {
        github.intercept((request, next) -> {
            if (request.uri().getPath().endsWith("/git-receive-pack")) {
                github.pulls().add("acme/app", "acme/app", "agent/run", "main");
            }
            return next.handle(request);
        });

        publish();

        assertThat(body()).containsOnlyOnce(OMISSIONS);
    }

    @Test
    void theReasonSaysWhenTheOmissionsCouldNotBeAdded() throws Exception {
        github.pulls().add("acme/app", "acme/app", "agent/run", "main");
        github.intercept((request, next) ->
                request.uri().getPath().startsWith("/api") && !request.method().equals("GET")
                        ? Server.Response.json(403, Map.of("message", "Locked"))
                        : next.handle(request));

        Event.Delivery event = publish();

        assertThat(event.url()).isNotNull();
        assertThat(event.reason()).isEqualTo("could not add a note to the pull request: HTTP 403 Locked");
    }
}
