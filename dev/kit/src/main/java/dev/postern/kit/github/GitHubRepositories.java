package dev.postern.kit.github;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.postern.kit.Command;
import dev.postern.kit.GitHttp;
import dev.postern.kit.Server;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The settings, branches and rulesets of the stand-in's repositories. */
public final class GitHubRepositories {
    private final Path root;
    private final Map<String, ObjectNode> settings = new LinkedHashMap<>();
    private final Map<String, String> formerNames = new HashMap<>();
    private final Set<String> withoutGit = new HashSet<>();
    private final Set<String> empty = new HashSet<>();
    private int lastId;
    private final List<Ruleset> rulesets = new ArrayList<>();

    private record Ruleset(String repo, String branchPrefix, String type, String bypass, Map<String, ?> parameters) {}

    GitHubRepositories(Path root) {
        this.root = root;
    }

    /** Sets a field of the repository's description, such as {@code archived}. */
    public synchronized void set(String repo, String field, boolean value) {
        settings(repo).put(field, value);
    }

    /** Adds a repository that only the API knows, which takes no time even for thousands. */
    public synchronized void add(String repo, String... topics) {
        withoutGit.add(repo);
        settings(repo).put("default_branch", "main");
        setTopics(repo, topics);
    }

    /** GitHub lists both an empty repository and a tiny one with the size 0. */
    public synchronized void setSizeToZero(String repo, boolean isEmpty) {
        settings(repo).put("size", 0);
        if (isEmpty) {
            empty.add(repo);
        }
    }

    synchronized boolean isEmpty(String repo) {
        return empty.contains(repo);
    }

    public synchronized void setTopics(String repo, String... topics) {
        Stream.of(topics).forEach(settings(repo).putArray("topics")::add);
    }

    /** For a repository from {@link #add}. The API then redirects its former name. */
    public synchronized void rename(String repo, String to) {
        withoutGit.remove(repo);
        withoutGit.add(to);
        settings.put(to, settings.remove(repo));
        formerNames.put(repo, to);
    }

    synchronized String currentName(String repo) {
        return exists(repo) ? repo : formerNames.getOrDefault(repo, repo);
    }

    synchronized boolean exists(String repo) {
        return withoutGit.contains(repo) || Files.isDirectory(root.resolve(repo + ".git"));
    }

    synchronized int idOf(String repo) {
        return settings(repo).path("id").asInt();
    }

    /** Returns their names, oldest first. */
    synchronized List<String> all() {
        return settings.keySet().stream()
                .filter(this::exists)
                .sorted(Comparator.comparingInt(this::idOf))
                .toList();
    }

    synchronized ObjectNode describeInList(String repo, ObjectNode minimal) {
        return minimal.deepCopy().put("full_name", repo).put("has_issues", true).setAll(settings(repo));
    }

    public synchronized void fork(String parent, String fork) {
        Command.sh(root, "git clone -q --bare " + parent + ".git " + fork + ".git");
        settings(fork)
                .put("fork", true)
                .set(
                        "source",
                        settings(parent).has("source")
                                ? settings(parent).get("source")
                                : OpenApi.minimalInstance("repository").put("full_name", parent));
    }

    /** Adds a ruleset of one rule, named by its type. The API shows it, but it is not enforced on pushes. */
    public synchronized void addRuleset(String repo, String branchPrefix, String type, String currentUserCanBypass) {
        rulesets.add(new Ruleset(repo, branchPrefix, type, currentUserCanBypass, Map.of()));
    }

    /** Adds a ruleset that nobody can bypass, under which every branch's name must start with the prefix. */
    public synchronized void requireBranchPrefix(String repo, String prefix) {
        rulesets.add(new Ruleset(
                repo,
                "",
                "branch_name_pattern",
                "never",
                Map.of("parameters", Map.of("operator", "starts_with", "pattern", prefix))));
    }

    synchronized boolean isPrivate(String repo) {
        return settings(repo).path("private").asBoolean();
    }

    /**
     * GitHub takes a new branch for a change of each workflow in which it differs from the default branch. The stand-in
     * does not unpack the push, and assumes such a difference if the default branch's last commit changed a workflow.
     */
    Optional<Server.Response> rejectionWithoutWorkflowPermission(String repo, Server.Request push) {
        return git(repo, "diff", "--name-only", "HEAD~", "HEAD", "--", ".github/workflows")
                .findFirst()
                .map(file -> GitHttp.rejection(
                        push,
                        "refusing to allow a GitHub App to create or update workflow `" + file
                                + "` without `workflows` permission"));
    }

    private ObjectNode settings(String repo) {
        return settings.computeIfAbsent(
                repo, _ -> Server.JSON.createObjectNode().put("id", ++lastId).put("size", 1));
    }

    synchronized Server.Response describe(String repo, OpenApi operation) {
        ObjectNode reply = operation.minimalReply(200).put("full_name", repo).put("has_issues", true);
        git(repo, "symbolic-ref", "--short", "HEAD").forEach(branch -> reply.put("default_branch", branch));
        return Server.Response.json(200, reply.setAll(settings(repo)));
    }

    Server.Response branch(String repo, String branch, OpenApi operation) {
        Optional<String> tip = tip(repo, branch);
        return tip.isPresent()
                ? Server.Response.json(
                        200, operation.minimalReply(200).put("name", branch).set("commit", commit(tip.get())))
                : Server.Response.json(404, Map.of("message", "Branch not found"));
    }

    synchronized Server.Response rules(String repo, String branch) {
        return Server.Response.json(
                200,
                rulesets.stream()
                        .filter(set -> set.repo().equals(repo) && branch.startsWith(set.branchPrefix()))
                        .map(set -> Server.JSON
                                .<ObjectNode>valueToTree(set.parameters())
                                .put("type", set.type())
                                .put("ruleset_id", rulesets.indexOf(set)))
                        .toList());
    }

    synchronized Server.Response ruleset(String id, OpenApi operation) {
        Ruleset set = rulesets.get(Integer.parseInt(id));
        return Server.Response.json(
                200, operation.minimalReply(200).put("name", set.type()).put("current_user_can_bypass", set.bypass()));
    }

    static ObjectNode commit(String id) {
        ObjectNode commit = OpenApi.minimalInstance("commit").put("sha", id);
        Stream.of("author", "committer").forEach(commit::putObject);
        return commit;
    }

    Optional<String> tip(String repo, String branch) {
        return git(repo, "rev-parse", "--verify", "refs/heads/" + branch).findFirst();
    }

    /** Returns the lines of the output, or none if git fails. */
    Stream<String> git(String repo, String... arguments) {
        if (!Files.isDirectory(root.resolve(repo + ".git"))) {
            return Stream.empty();
        }
        Command git = Command.run(
                root,
                Map.of(),
                Stream.concat(Stream.of("git", "--git-dir", repo + ".git"), Stream.of(arguments))
                        .toArray(String[]::new));
        return git.exitCode() == 0 ? git.output().lines() : Stream.empty();
    }
}
