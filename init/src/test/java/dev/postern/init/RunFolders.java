package dev.postern.init;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.net.NetworkSettings;
import dev.postern.common.text.Json;
import dev.postern.forge.CloneUrls;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.kit.Command;
import dev.postern.kit.github.GitHubApps;
import dev.postern.kit.github.GitHubStandIn;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.message.InitResult;
import dev.postern.protocol.plan.Author;
import dev.postern.protocol.plan.Branches;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.InputPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.ForgeRef;
import dev.postern.protocol.remote.Remote;
import dev.postern.protocol.remote.RepoName;
import dev.postern.sinks.EventLog;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The volumes of one run as folders, on which init runs against the GitHub stand-in. Tests set the plan's fields. */
public class RunFolders {
    public final PodPaths paths;
    public final ByteArrayOutputStream log = new ByteArrayOutputStream();

    public String url;
    public String apiUrl;
    public CredentialSource credential = new CredentialSource.Token("TOKEN");
    public List<String> allow = List.of();
    public String ref;
    public String repositoryId;
    public Integer depth;
    public boolean submodules;
    public boolean continueBranch;
    public boolean generatedBranch;
    public boolean followsUp;
    public boolean redelivery;
    public boolean signed;
    public boolean verified;
    public InitPlan.Merge merge = InitPlan.Merge.NONE;
    public InputPlan inputs = InputPlan.NONE;
    public List<InitPlan.Clone> otherClones = List.of();
    public Branches branches = new Branches("agent/run", "main");
    public RepoName target = new RepoName("acme", "app");
    public NetworkSettings network = NetworkSettings.DIRECT;
    public long timeoutSeconds = 60;

    public RunFolders(Path root, GitHubStandIn github) throws IOException {
        this.paths = new PodPaths(root);
        this.url = github.cloneUrl("acme/app");
        this.apiUrl = github.apiUrl();
        for (Path folder : List.of(
                paths.workspace(),
                paths.plans(),
                paths.secrets(),
                paths.stage(),
                paths.outbox(),
                paths.courier(),
                paths.terminationMessage().getParent())) {
            Files.createDirectories(folder);
        }
        Files.writeString(paths.secrets().resolve("TOKEN"), GitHubStandIn.TOKEN + "\n");
    }

    public void useApp() throws IOException {
        Files.writeString(paths.secrets().resolve("APP_KEY"), GitHubApps.privateKey());
        credential = new CredentialSource.App(Integer.toString(GitHubApps.ID), "APP_KEY", "github", URI.create(apiUrl));
    }

    public ForgeRef targetRef() {
        return ForgeKinds.reference(URI.create(apiUrl), target.toString()).orElseThrow();
    }

    public Remote remote(String at) {
        return new Remote(
                URI.create(at), CloneUrls.lastTwoSegments(URI.create(at)).orElseThrow(), credential);
    }

    public Event.Lifecycle init() throws IOException {
        List<InitPlan.Clone> clones = new ArrayList<>(otherClones);
        clones.addFirst(new InitPlan.Clone(remote(url), "app", ref, depth, submodules, "MY-TOKEN", allow));
        InitPlan.Delivery delivery = branches == null
                ? null
                : new InitPlan.Delivery(
                        branches,
                        continueBranch,
                        generatedBranch,
                        ref,
                        targetRef(),
                        repositoryId,
                        followsUp,
                        redelivery,
                        signed,
                        verified,
                        merge);
        return init(new InitPlan(clones, delivery, Author.DEFAULT, List.of(), network, timeoutSeconds, inputs));
    }

    public Event.Lifecycle init(InitPlan plan) throws IOException {
        Files.writeString(paths.plan(), Json.write(plan));
        int exitCode = new Init(paths, new EventLog(log)).run();
        Event.Lifecycle last =
                Event.last(log.toString(UTF_8), Event.Lifecycle.class).orElseThrow();
        assertThat(last.exitCode()).isEqualTo(exitCode);
        return last;
    }

    public InitResult initResult() throws IOException {
        return Json.read(paths.initResult(), InitResult.class);
    }

    /** Runs a script in the clone, in which {@code commit} commits everything. */
    public String agent(String script) {
        return Command.sh(paths.workspace().resolve("app"), ForgeFixture.HELPERS + script);
    }
}
