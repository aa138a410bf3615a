package dev.postern.archive.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.archive.TestArchive;
import dev.postern.common.text.Json;
import dev.postern.crds.campaign.CampaignRepo;
import dev.postern.crds.campaign.CampaignRepoBuilder;
import dev.postern.kit.Yaml;
import dev.postern.protocol.archive.ArchiveAccess;
import dev.postern.protocol.archive.DiffItem;
import dev.postern.protocol.archive.ResourceSummary;
import dev.postern.protocol.archive.RunLaunch;
import dev.postern.protocol.archive.RunRecord;
import dev.postern.protocol.archive.RunSubmission;
import dev.postern.protocol.archive.RunSummary;
import dev.postern.protocol.event.Event;
import dev.postern.protocol.event.Event.Lifecycle.Progress;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Fills an archive as the operator and the pods would. */
public record SampleRuns(TestArchive archive) {
    public static final String NAMESPACE = "team";
    public static final String COMMIT = "3f2a9c1e77b0".repeat(4).substring(0, 40);

    public RunSummary run(String name) {
        return TestArchive.run(NAMESPACE, name)
                .withTask("Fix it")
                .withCreatedAt(archive.now.minusSeconds(600).toString());
    }

    public RunSummary ended(RunSummary run, RunSummary.Outcome outcome, String reason) {
        return run.with()
                .outcome(outcome)
                .reason(reason)
                .endedAt(Instant.parse(run.createdAt()).plusSeconds(252).toString())
                .build();
    }

    public void submit(RunSummary run, JsonNode agent, String... otherRepos) throws IOException {
        archive.operator()
                .post(
                        "/operator/runs",
                        List.of(new RunSubmission(
                                run.withHeld(run.reason().equals("WorkHeld")),
                                agent,
                                new RunLaunch(
                                        Yaml.parse("{}"),
                                        "station",
                                        "image",
                                        30,
                                        List.of(),
                                        20.0,
                                        "Do this: " + run.task()),
                                Stream.of("init", "agent", "verifier", "courier")
                                        .map(container ->
                                                TestArchive.podToken(run.uid() + "-" + container, container, null))
                                        .toList(),
                                Stream.concat(Stream.of(run.repo()), Stream.of(otherRepos))
                                        .toList(),
                                false)));
    }

    public void submit(RunSummary run, String... otherRepos) throws IOException {
        submit(run, Yaml.parse("{ spec: {} }"), otherRepos);
    }

    public void close(RunSummary run) throws IOException {
        archive.operator().post("/operator/runs/" + run.uid() + "/close", List.of());
    }

    public void append(RunSummary run, String container, List<String> lines) throws IOException {
        byte[] bytes = (String.join("\n", lines) + "\n").getBytes(UTF_8);
        long offset = archive.queries(run.namespace())
                .find(run.uid())
                .orElseThrow()
                .part(container)
                .map(RunRecord.Part::bytes)
                .orElse(0L);
        for (int start = 0; start < bytes.length; start += ArchiveAccess.MAX_APPEND_BYTES) {
            int from = start;
            int length = Math.min(ArchiveAccess.MAX_APPEND_BYTES, bytes.length - start);
            archive.with(run.uid() + "-" + container)
                    .post("/pod/log?offset=" + (offset + start), length, out -> out.write(bytes, from, length));
        }
    }

    public void storeDiff(RunSummary run, boolean kept, String subject, List<DiffItem.File> files) throws IOException {
        byte[] bytes = Stream.concat(
                        Stream.of(new DiffItem.Change(
                                kept,
                                COMMIT,
                                files.size(),
                                (int) files.stream()
                                        .filter(file -> file.omission() != null)
                                        .count(),
                                1,
                                List.of(subject))),
                        files.stream())
                .map(item -> Json.write(item) + "\n")
                .collect(joining())
                .getBytes(UTF_8);
        archive.with(run.uid() + "-courier").post("/pod/diff", bytes.length, out -> out.write(bytes));
    }

    public static DiffItem.File file(String path, String line) {
        return new DiffItem.File(
                path,
                "",
                1,
                1,
                "@@ -11,3 +11,3 @@\n function total(items) {\n-  return sum(items);\n+" + line + "\n }\n",
                null);
    }

    public static String says(String text) {
        return ofAgent("assistant", Map.of("type", "text", "text", text));
    }

    public static String calls(String tool, String command) {
        return ofAgent(
                "assistant", Map.of("type", "tool_use", "id", "1", "name", tool, "input", Map.of("command", command)));
    }

    public static String returns(String text) {
        return ofAgent("user", Map.of("type", "tool_result", "tool_use_id", "1", "content", text));
    }

    private static String ofAgent(String role, Map<String, ?> content) {
        return Json.write(Map.of("type", role, "message", Map.of("role", role, "content", List.of(content))));
    }

    private static String at(RunSummary run, int seconds, Event event) {
        return ((ObjectNode) Json.parseTree(Json.write(event)))
                .put(
                        Event.TIME,
                        Instant.parse(run.createdAt()).plusSeconds(seconds).toEpochMilli())
                .toString();
    }

    /**
     * Stores a run of two rounds, with something in every field. Its first round fails a check, and so does the second unless it is to end as {@code reason} says.
     *
     * @param text is added to each text that comes from outside
     */
    public RunSummary storeWholeRun(RunSummary start, String reason, String text) throws IOException {
        boolean passes = !reason.equals("ChecksFailed");
        boolean pushes = reason.equals("PullRequestOpened");
        RunSummary run = start.with()
                .task(start.task() + text)
                .branch("agents/issue-41" + text)
                .startedBy("the AgentSpawner worker, for #41" + text)
                .model("claude-sonnet" + text)
                .build();
        submit(run);
        Event.Check failed = new Event.Check(
                1,
                "test",
                Progress.FAILED,
                21L,
                "exited with code 1" + text,
                null,
                "FAIL cart.test.js\n  expected 19.99, but got 19.990000000000002" + text);
        Event.Check second = new Event.Check(
                2,
                "test",
                passes ? Progress.SUCCEEDED : Progress.FAILED,
                19L,
                passes ? null : "exited with code 1",
                null,
                passes ? null : failed.output());
        List<String> first = List.of(
                at(run, 130, Event.Lifecycle.running(Event.Lifecycle.Step.CHECK)),
                at(run, 131, Event.Check.started(1, "test")),
                at(run, 152, failed),
                at(run, 152, new Event.Round(2, 2, "the check test exited with code 1" + text)));
        List<String> last = List.of(
                at(run, 229, Event.Lifecycle.running(Event.Lifecycle.Step.CHECK)),
                at(run, 230, Event.Check.started(2, "test")),
                at(run, 249, second));
        append(run, "init", List.of(at(run, 6, Event.Lifecycle.of(Event.Phase.INIT, Progress.STARTED, null))));
        append(
                run,
                "verifier",
                List.of(
                        first.get(1),
                        "> jest --ci" + text,
                        failed.output(),
                        first.get(2),
                        last.get(1),
                        passes ? "48 tests passed" : failed.output(),
                        last.get(2)));
        append(
                run,
                "agent",
                Stream.of(
                                List.of(
                                        at(run, 9, Event.Lifecycle.of(Event.Phase.SETUP, Progress.STARTED, null)),
                                        "added 412 packages in 14s" + text,
                                        at(run, 24, Event.Lifecycle.of(Event.Phase.AGENT, Progress.STARTED, "claude")),
                                        says("I will first look at how the cart adds up its prices." + text),
                                        calls("Bash" + text, "grep -rn total src/" + text),
                                        returns("src/cart.js:11:function total(items) {" + text),
                                        says("The sum is not rounded. I will round it, and commit."),
                                        calls("Bash", "git commit -am 'Round the total'"),
                                        returns("1 file changed")),
                                first,
                                List.of(says("The test compares whole cents, so I will add up cents instead.")),
                                last)
                        .flatMap(List::stream)
                        .toList());
        append(
                run,
                "courier",
                Stream.of(
                                List.of(at(run, 8, Event.Lifecycle.AGENTS_TURN)),
                                first.subList(0, 3),
                                List.of(at(run, 152, Event.Lifecycle.AGENTS_TURN)),
                                last,
                                pushes
                                        ? List.of(at(run, 250, Event.Lifecycle.running(Event.Lifecycle.Step.PUSH)))
                                        : List.<String>of())
                        .flatMap(List::stream)
                        .toList());
        storeDiff(
                run,
                !pushes,
                "Round the total to whole cents" + text,
                List.of(
                        file("src/cart.js" + text, "  return sumOfCents(items) / 100;" + text),
                        new DiffItem.File("docs/cart.png", "new file", 0, 0, "", "it is binary")));
        if (!pushes) {
            TestArchive.keep(archive.with(run.uid() + "-courier"), COMMIT, new byte[1]);
        }
        RunSummary ended = ended(run, passes ? RunSummary.Outcome.SUCCEEDED : RunSummary.Outcome.FAILED, reason)
                .with()
                .costUsd(1.84)
                .checks(1)
                .failedChecks(passes ? 0 : 1)
                .prUrl(pushes ? "https://forge.example/acme/app/pulls/57" : null)
                .build();
        submit(
                ended,
                Json.MAPPER.valueToTree(Map.of(
                        "metadata", Map.of("annotations", Map.of("agents.re-cinq.com/issue", "41")),
                        "spec",
                                Map.of(
                                        "parameters",
                                        Map.of(
                                                "issue_url",
                                                text.isEmpty()
                                                        ? "https://forge.example/acme/app/issues/41"
                                                        : "javascript:alert(1)")),
                        "status",
                                Map.of(
                                        "startedAt",
                                        Instant.parse(run.createdAt())
                                                .plusSeconds(2)
                                                .toString(),
                                        "conditions",
                                        List.of(Map.of(
                                                "type",
                                                "Stalled",
                                                "message",
                                                (passes
                                                                ? "the work is waiting for approval"
                                                                : "the check test exited with code 1: FAIL cart.test.js")
                                                        + text)),
                                        "delivery",
                                        Map.of("status", reason.equals("WorkHeld") ? "held" : "failed"),
                                        "report",
                                        Map.of(
                                                "summary",
                                                "The cart now adds up whole cents, so totals no longer show rounding errors."
                                                        + text),
                                        "usage",
                                        Map.of(
                                                "inputTokens",
                                                48210,
                                                "outputTokens",
                                                3902,
                                                "cachedTokens",
                                                611000,
                                                "costUsd",
                                                1.84),
                                        "network",
                                        Map.of(
                                                "reached",
                                                List.of(Map.of("host", "packages.internal:443", "count", 14)),
                                                "refused",
                                                List.of(Map.of(
                                                        "host", "telemetry.internal:443" + text, "count", 2)))))));
        close(ended);
        return ended;
    }

    public void storeObject(String kind, String name, String condition, String reason, String message, Object details)
            throws IOException {
        archive.operator()
                .post(
                        "/operator/resources",
                        List.of(new ResourceSummary(
                                new ResourceSummary.Key(NAMESPACE, kind, name),
                                condition,
                                reason,
                                message,
                                Json.MAPPER.valueToTree(details))));
    }

    /** Stores a few weeks of runs, the campaign node-24, and some of each kind of object. */
    public void storePlenty(String text) throws IOException {
        List<String> tasks = List.of(
                "#38 The export drops the last row",
                "Upgrade the HTTP client to 5.2",
                "Mend the flaky login test",
                "#44 Dates before 1970 are shown in the wrong time zone on the page of an invoice");
        Random random = new Random(7);
        for (int number = 0; number < 70; number++) {
            boolean succeeds = number % 5 != 3;
            RunSummary run = ended(
                            run("run-" + number)
                                    .with()
                                    .task(tasks.get(number % 4))
                                    .recipe(List.of("bug-fixer", "upgrade", "flaky-tests")
                                            .get(number % 3))
                                    .repo("acme/"
                                            + List.of(
                                                            "shop",
                                                            "billing",
                                                            "search",
                                                            "admin",
                                                            "mail",
                                                            "payments-gateway",
                                                            "docs")
                                                    .get(number % 7))
                                    .repoId("1" + number % 7)
                                    .createdAt(archive.now
                                            .minus(Duration.ofMinutes(30 + 560L * number))
                                            .toString())
                                    .build(),
                            succeeds ? RunSummary.Outcome.SUCCEEDED : RunSummary.Outcome.FAILED,
                            succeeds ? "PullRequestOpened" : "AgentFailed")
                    .with()
                    .costUsd(random.nextInt(40, 400) / 100.0)
                    .checks(succeeds ? 2 : 0)
                    .prUrl(succeeds ? "https://forge.example/acme/app/pulls/" + (100 + number) : null)
                    .build();
            submit(run);
            if (succeeds && number > 2) {
                archive.operator()
                        .post(
                                "/operator/pull-requests",
                                run.withPrState(
                                        number % 9 == 0
                                                ? RunSummary.PullRequestState.CLOSED
                                                : RunSummary.PullRequestState.MERGED));
            }
        }
        submit(run("queued")
                .with()
                .task("Update the changelog")
                .repo("")
                .outcome(RunSummary.Outcome.WAITING)
                .reason("Queued")
                .createdAt(archive.now.minusSeconds(20).toString())
                .build());
        submit(run("working")
                .with()
                .task("#45 The search ignores accents")
                .reason("AgentRunning")
                .createdAt(archive.now.minusSeconds(95).toString())
                .build());
        storeWholeRun(
                run("failed")
                        .withTask("#41 The total shows rounding errors")
                        .withCreatedAt(archive.now.minusSeconds(1200).toString()),
                "ChecksFailed",
                text);
        storeWholeRun(run("fixed").withTask("#41 The total shows rounding errors"), "PullRequestOpened", text);
        storeCampaign(text);
        storeObject(
                "AgentDefinition",
                "bug-fixer",
                "Ready",
                "Valid",
                "",
                Map.of("description", "Fixes a bug, and adds a test for it." + text, "model", "claude-sonnet" + text));
        storeObject(
                "AgentDefinition",
                "upgrade",
                "Stalled",
                "NoCredential",
                "the repository app has no git credential" + text,
                Map.of());
        storeObject("Station", "node", "Ready", "Valid", "", Map.of("maxConcurrentRuns", 4, "deadlineMinutes", 30));
        storeObject(
                "AgentSpawner",
                "worker",
                "Ready",
                "Watching",
                "",
                Map.of(
                        "stationRef",
                        "bug-fixer",
                        "label",
                        "agent-ready" + text,
                        "problems",
                        List.of("acme/old is archived or a mirror, so it is read-only" + text)));
        storeObject(
                "AgentBudget",
                "everyone",
                "Ready",
                "WithinBudget",
                "",
                Map.of("period", "Month", "maxCostUsd", 250, "spentUsd", 141.2, "reservedUsd", 20));
    }

    private void storeCampaign(String text) throws IOException {
        List<CampaignRepo> repos = new ArrayList<>();
        for (int number = 0; number < 14; number++) {
            String agent = "node-24-" + number;
            CampaignRepoBuilder repo = CampaignRepo.notStarted("c" + number, "acme/service-" + (char) ('a' + number))
                    .with()
                    .agents(1)
                    .run(new CampaignRepo.Run(agent, false, 0))
                    .step(CampaignRepo.Step.SUCCEEDED)
                    .costUsd(0.9)
                    .canary(number == 0);
            if (number < 6) {
                repo.pullRequest(new CampaignRepo.PullRequest(
                        3,
                        "https://forge.example/acme/service/pulls/3",
                        number < 4 ? CampaignRepo.State.MERGED : CampaignRepo.State.OPEN));
            } else if (number < 8) {
                repo.held(new CampaignRepo.HeldChange(agent, COMMIT, 2, 1, 1)).holds(1);
                storeWholeRun(
                        run(agent)
                                .with()
                                .task("Move to Node 24")
                                .campaign("node-24")
                                .repo(repo.name())
                                .repoId(repo.id())
                                .createdAt(archive.now.minusSeconds(3000).toString())
                                .build(),
                        "WorkHeld",
                        text);
            } else if (number < 11) {
                repo.step(CampaignRepo.Step.FAILED)
                        .failure(new CampaignRepo.Failure(
                                number < 10 ? "ChecksFailed" : "SetupFailed",
                                "the " + (number < 10 ? "check test" : "setup")
                                        + " exited with code 1: engine node is incompatible" + text));
            } else {
                repo.step(CampaignRepo.Step.NOT_STARTED).run(null).costUsd(0);
            }
            repos.add(repo.build());
        }
        storeObject(
                "AgentCampaign",
                "node-24",
                "Stalled",
                "TooManyFailures",
                "maxFailures is 3, and the runs of three repositories have failed" + text,
                Map.of("stationRef", "move-to-node"));
        storeObject("AgentCampaignSlice", "node-24/0", "", "", "", repos);
    }
}
