package dev.postern.planner.resolve;

import dev.postern.common.text.Globs;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Resources;
import dev.postern.forge.ForgeKind;
import dev.postern.planner.field.RepoPaths;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.remote.Remote;
import dev.postern.protocol.remote.RepoName;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks an Agent's {@code repo} and {@code targetRepo} against the recipe's {@code allow}. An Agent only ever supplies the
 * owner and the name, so it cannot lead the credential to another server.
 *
 * @param own the recipe's first repository
 */
record RepoChoice(InitPlan.Clone own, List<String> allow, ForgeKind kind) {
    private static final String ALLOW = "resources.repos[0].allow";

    static void checkAllowLists(List<Resources.Repo> repos, Problems problems) {
        for (ListEntry<Resources.Repo> repo : ListEntry.of("resources.repos", repos)) {
            String field = repo.field() + ".allow";
            if (!field.equals(ALLOW) && !repo.value().allow().isEmpty()) {
                problems.add(
                        Reason.INVALID_REPO,
                        field,
                        "an Agent can replace only the first repository: remove allow from the repo "
                                + repo.value().name());
                continue;
            }
            RepoPaths.checkGlobs(field, repo.value().allow()).forEach(problems::add);
        }
    }

    /** Returns the repository to clone. If the Agent's is refused, that is reported, and this returns the recipe's. */
    InitPlan.Clone resolve(RunOptions options, Problems problems) {
        if (!allow.isEmpty() && own.remote().name() == null) {
            problems.add(
                    Reason.INVALID_URL,
                    "resources.repos[0].url",
                    "allow needs a url that ends in /OWNER/NAME, which an Agent's repo then replaces");
        }
        if (problems.hasAt(ALLOW) || problems.hasAt("resources.repos[0].url")) {
            return own;
        }
        Optional<RepoName> target =
                allow.isEmpty() ? Optional.empty() : otherThanOwn("targetRepo", options.targetRepo(), problems);
        Optional<RepoName> repo = otherThanOwn("repo", options.repo(), problems);
        String issueRepo = options.issueRepo();
        if (repo.isPresent() && issueRepo != null && !repo.get().is(issueRepo)) {
            problems.add(
                    Reason.REPO_NOT_ALLOWED,
                    "repo",
                    "this run is for an issue of " + Text.truncate(issueRepo, RepoPaths.MAX_CHARS)
                            + ", so it cannot work on " + repo.get() + ": remove repo, or start a new run");
        }
        return repo.isEmpty() && target.isEmpty()
                ? own
                : own.chosenFrom(
                        Stream.concat(
                                        allow.stream(),
                                        Stream.of(String.valueOf(own.remote().name())))
                                .toList(),
                        repo.map(this::remoteOf).orElse(own.remote()));
    }

    private Optional<RepoName> otherThanOwn(String field, @Nullable String text, Problems problems) {
        return Optional.ofNullable(text)
                .flatMap(given -> problems.attempt(() -> allowed(field, given)))
                .filter(name -> !isOwn(name));
    }

    private RepoName allowed(String field, String text) throws Rejection {
        RepoName name = RepoPaths.parse(text)
                .filter(kind::accepts)
                .orElseThrow(() -> new Rejection(RepoPaths.notAName(field, text)));
        if (!isOwn(name) && !Globs.anyMatches(allow, name.toString())) {
            throw new Rejection(
                    Reason.REPO_NOT_ALLOWED,
                    field,
                    "the recipe does not allow " + name + " as " + field + ": add it to " + ALLOW
                            + (allow.isEmpty() ? "" : ", which has " + Text.shortList(allow)));
        }
        return name;
    }

    private boolean isOwn(RepoName name) {
        return name.is(String.valueOf(own.remote().name()));
    }

    private Remote remoteOf(RepoName name) {
        Remote remote = own.remote();
        String ownUrl = remote.url().toString();
        String ownName = String.valueOf(remote.name());
        String suffix = ownUrl.endsWith(ownName + ".git") ? ".git" : "";
        URI url = URI.create(ownUrl.substring(0, ownUrl.lastIndexOf("/" + ownName)) + "/" + name + suffix);
        return new Remote(url, name, remote.credential());
    }
}
