package dev.postern.client.repos;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.postern.client.repos.SelectedRepos.Obstacle;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Globs;
import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.crds.RepoSelection;
import dev.postern.forge.RepoDirectory;
import dev.postern.planner.problem.Rejection;
import dev.postern.planner.repos.RepoScope;
import dev.postern.protocol.remote.RepoName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a valid selection into repositories. One that is selected under two names, or by its name and its owner, counts once. */
public final class RepoSelector {

    /** How long to wait before a selection that was too large is listed again. Such a listing takes more than 50 requests. */
    public static final Duration RECHECK_SIZE = Duration.ofMinutes(30);

    /** For more names than this, one list of their owner's repositories takes fewer requests. */
    private static final int FEW_NAMES = 10;

    private final RepoDirectories directories;
    private final Predicate<String> isPermitted;
    private final RepoSelection selection;
    private final Predicate<String> isExcluded;

    /** By owner and then by path, both in lower case. */
    private final Map<String, SortedMap<String, RepoDirectory.Repo>> listed = new HashMap<>();

    private final Map<String, Obstacle> refusedOwners = new HashMap<>();
    private int requests;

    private RepoSelector(RepoDirectories directories, RepoScope scope, RepoSelection selection) {
        this.directories = directories;
        this.isPermitted = scope.permitted();
        this.selection = selection;
        this.isExcluded = Globs.anyOf(selection.exclude());
    }

    /** @throws Rejection if it selects more repositories than the limit */
    public static SelectedRepos select(RepoDirectories directories, RepoScope scope, RepoSelection selection)
            throws RunFailure, Rejection {
        return new RepoSelector(directories, scope, selection).select();
    }

    private SelectedRepos select() throws RunFailure, Rejection {
        List<SelectedRepos.Repo> ofOwner = selection.owner() == null ? List.of() : ofOwner(selection.owner());
        Map<String, SelectedRepos.Repo> byId = new LinkedHashMap<>();
        Stream.concat(named().stream(), ofOwner.stream())
                .filter(repo -> !isExcluded.test(repo.name().toString()))
                .forEach(repo -> byId.putIfAbsent(repo.id(), repo));
        if (byId.size() > RepoSelection.MAX_REPOS) {
            throw new Rejection(
                    Reason.LIMIT_EXCEEDED,
                    "repos",
                    String.format(
                            Locale.ROOT,
                            "repos selects %,d repositories, which is %s: divide them by topics or exclude",
                            byId.size(),
                            Text.pastLimit(RepoSelection.MAX_REPOS, "repositories")));
        }
        return new SelectedRepos(List.copyOf(byId.values()), requests);
    }

    private List<SelectedRepos.Repo> ofOwner(String owner) throws RunFailure {
        return list(owner).values().stream()
                .filter(repo -> !repo.readOnly()
                        && selection.topics().stream()
                                .allMatch(topic -> repo.topics().stream().anyMatch(topic::equalsIgnoreCase)))
                .map(this::selected)
                .toList();
    }

    private List<SelectedRepos.Repo> named() throws RunFailure {
        List<RepoName> names = selection.names().stream()
                .filter(isExcluded.negate())
                .map(name -> RepoName.parse(name).orElseThrow())
                .toList();
        Map<String, Long> perOwner = names.stream().collect(groupingBy(name -> lowerCase(name.owner()), counting()));
        List<SelectedRepos.Repo> found = new ArrayList<>();
        for (RepoName name : names) {
            found.add(find(name, perOwner.getOrDefault(lowerCase(name.owner()), 0L) > FEW_NAMES));
        }
        return found;
    }

    /** The forge is not asked about a repository that the recipe does not allow. */
    private SelectedRepos.Repo find(RepoName name, boolean listsOwner) throws RunFailure {
        String owner = lowerCase(name.owner());
        Obstacle known = isPermitted.test(name.toString()) ? refusedOwners.get(owner) : notAllowed(name);
        if (known != null) {
            return missing(name, known);
        }
        try {
            RepoDirectory.Repo inList =
                    listsOwner || listed.containsKey(owner) ? list(name.owner()).get(lowerCase(name.toString())) : null;
            if (inList != null) {
                return selected(inList);
            }
            requests++;
            return directories
                    .ask(name.owner(), directory -> directory.find(name))
                    .map(this::selected)
                    .orElseGet(() -> missing(name, notFound(name)));
        } catch (RunFailure e) {
            if (RepoDirectories.concernsAll(e)) {
                throw e;
            }
            Obstacle refusal = new Obstacle(Reason.FORGE_REFUSED, e.explanation());
            if (listsOwner && !listed.containsKey(owner)) {
                refusedOwners.put(owner, refusal);
            }
            return missing(name, refusal);
        }
    }

    private SortedMap<String, RepoDirectory.Repo> list(String owner) throws RunFailure {
        SortedMap<String, RepoDirectory.Repo> repos = listed.get(lowerCase(owner));
        if (repos == null) {
            repos = new TreeMap<>();
            for (RepoDirectory.Repo repo : directories.ask(owner, RepoDirectory::list)) {
                repos.put(lowerCase(repo.name().toString()), repo);
            }
            requests += 1 + repos.size() / RepoDirectory.BATCH;
            listed.put(lowerCase(owner), repos);
        }
        return repos;
    }

    private SelectedRepos.Repo selected(RepoDirectory.Repo repo) {
        return new SelectedRepos.Repo(repo.id(), repo.name(), repo.hasIssues(), obstacleOf(repo));
    }

    private @Nullable Obstacle obstacleOf(RepoDirectory.Repo repo) {
        if (!isPermitted.test(repo.name().toString())) {
            return notAllowed(repo.name());
        }
        if (repo.readOnly()) {
            return new Obstacle(Reason.REPO_READ_ONLY, repo.name() + " is archived or a mirror, so it is read-only");
        }
        return repo.empty()
                ? new Obstacle(Reason.REPO_EMPTY, repo.name() + " is empty, so it has no branch for a pull request")
                : null;
    }

    private static Obstacle notAllowed(RepoName name) {
        return new Obstacle(Reason.REPO_NOT_ALLOWED, RepoScope.notAllowedMessage(name.toString()));
    }

    private static Obstacle notFound(RepoName name) {
        return new Obstacle(
                Reason.REPO_NOT_FOUND,
                name + " was not found: check its name, and that the credential has access to it");
    }

    private static SelectedRepos.Repo missing(RepoName name, Obstacle obstacle) {
        return new SelectedRepos.Repo(lowerCase(name.toString()), name, false, obstacle);
    }

    private static String lowerCase(String text) {
        return text.toLowerCase(Locale.ROOT);
    }
}
