package dev.postern.planner.resolve;

import static java.util.stream.Collectors.toSet;

import dev.postern.common.net.Origin;
import dev.postern.crds.Reason;
import dev.postern.crds.definition.Resources;
import dev.postern.forge.ForgeKind;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.field.GitNames;
import dev.postern.planner.field.OptionalText;
import dev.postern.planner.field.RepoUrls;
import dev.postern.planner.problem.ListEntry;
import dev.postern.planner.problem.Problems;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.remote.CredentialSource;
import dev.postern.protocol.remote.Remote;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out what init clones, where to, and with which credential. */
final class RepoResolver {
    private static final Path WORKSPACE = PodPaths.POD.workspace();

    private final @Nullable URI namedApi;
    private final RunOptions options;
    private final Problems problems;
    private final List<InitPlan.Clone> clones = new ArrayList<>();
    private final List<Path> takenPaths = new ArrayList<>();

    /** @param namedApi the recipe's {@code apiUrl} */
    RepoResolver(@Nullable URI namedApi, RunOptions options, Problems problems) {
        this.namedApi = namedApi;
        this.options = options;
        this.problems = problems;
    }

    static Set<String> secretKeys(List<Resources.Repo> repos) {
        return repos.stream()
                .flatMap(repo -> Stream.concat(
                        Stream.ofNullable(repo.tokenSecret()),
                        Stream.ofNullable(repo.githubApp()).map(Resources.GitHubAppRef::keySecret)))
                .collect(toSet());
    }

    /** A repository whose URL is invalid is left out. */
    List<InitPlan.Clone> resolve(List<Resources.Repo> repos) {
        for (ListEntry<Resources.Repo> entry : ListEntry.of("resources.repos", repos)) {
            Resources.Repo repo = entry.value();
            Optional<Remote> remote = problems.attempt(() -> url(entry)).map(url -> remote(entry, url));
            String path = problems.attempt(() -> claimPath(entry)).orElse(repo.name());
            String ref = ref(entry).orElse(null);
            remote.ifPresent(found -> clones.add(new InitPlan.Clone(
                    found, path, ref, repo.depth(), repo.submodules(), repo.tokenSecret(), List.of())));
        }
        RepoChoice.checkAllowLists(repos, problems);
        if (repos.isEmpty() && options.repo() != null) {
            problems.add(
                    Reason.NO_REPOSITORY,
                    "repo",
                    "repo replaces the recipe's first repository, but the recipe has none: add one to resources.repos");
        } else if (!repos.isEmpty() && !problems.hasAt("resources.repos[0].url")) {
            InitPlan.Clone own = clones.getFirst();
            ForgeKind kind = ForgeKinds.byApiUrl(apiUrl(own.remote().url()));
            clones.set(0, new RepoChoice(own, repos.getFirst().allow(), kind).resolve(options, problems));
        }
        return List.copyOf(clones);
    }

    private URI url(ListEntry<Resources.Repo> entry) throws Rejection {
        Resources.Repo repo = entry.value();
        return RepoUrls.parse(entry.field() + ".url", "the url of repo " + repo.name(), repo.url(), namedApi);
    }

    private Remote remote(ListEntry<Resources.Repo> entry, URI url) {
        URI apiUrl = apiUrl(url);
        ForgeKind kind = ForgeKinds.byApiUrl(apiUrl);
        CredentialSource credential = options.broker() != null && isOnFirstServer(url)
                ? options.broker()
                : ownCredential(entry, kind, apiUrl);
        return new Remote(url, kind.repoOf(url, apiUrl).orElse(null), credential);
    }

    private URI apiUrl(URI url) {
        return namedApi != null && isOnFirstServer(url) ? namedApi : ForgeKinds.assumedApiUrl(url);
    }

    /** The recipe's {@code apiUrl} and the broker, which is asked by owner/name alone, apply only to that server. */
    private boolean isOnFirstServer(URI url) {
        return clones.isEmpty()
                || Origin.of(url).equals(Origin.of(clones.getFirst().remote().url()));
    }

    private @Nullable CredentialSource ownCredential(ListEntry<Resources.Repo> entry, ForgeKind kind, URI apiUrl) {
        Resources.Repo repo = entry.value();
        Resources.GitHubAppRef app = repo.githubApp();
        if (app == null) {
            return repo.tokenSecret() == null ? null : new CredentialSource.Token(repo.tokenSecret());
        }
        if (kind.apps().isEmpty()) {
            problems.add(
                    Reason.NO_CREDENTIAL,
                    entry.field() + ".github_app",
                    "github_app works only on GitHub, and apiUrl names a " + kind.displayName() + ": use token_secret");
        }
        return new CredentialSource.App(String.valueOf(app.id().getValue()), app.keySecret(), kind.id(), apiUrl);
    }

    private Optional<String> ref(ListEntry<Resources.Repo> entry) {
        Optional<String> ref = OptionalText.of(entry.value().ref())
                .filter(name -> !name.equals("HEAD"))
                .map(name -> name.replaceFirst("^refs/heads/", ""));
        ref.flatMap(name -> GitNames.check(Reason.INVALID_REF, entry.field() + ".ref", "the ref", name))
                .ifPresent(problems::add);
        return ref;
    }

    /** Returns the path relative to the workspace. */
    private String claimPath(ListEntry<Resources.Repo> entry) throws Rejection {
        Resources.Repo repo = entry.value();
        String field = entry.field() + ".path";
        String wanted = OptionalText.of(repo.path()).orElse(repo.name());
        if (!wanted.matches("[ -~]+") || !WORKSPACE.resolve(wanted).normalize().startsWith(WORKSPACE)) {
            throw new Rejection(
                    Reason.INVALID_PATH,
                    field,
                    "the path of repo " + repo.name() + " must be in ASCII and inside " + WORKSPACE);
        }
        Path path = WORKSPACE.resolve(wanted).normalize();
        for (Path taken : takenPaths) {
            if (path.startsWith(taken) || taken.startsWith(path)) {
                throw new Rejection(
                        Reason.INVALID_PATH,
                        field,
                        "the repo " + repo.name() + " at " + path + " overlaps the repo at " + taken
                                + ": give each its own folder");
            }
        }
        takenPaths.add(path);
        return WORKSPACE.relativize(path).toString();
    }
}
