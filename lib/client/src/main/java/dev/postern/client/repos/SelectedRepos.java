package dev.postern.client.repos;

import static java.util.Objects.requireNonNull;

import dev.postern.common.text.Text;
import dev.postern.crds.Reason;
import dev.postern.protocol.remote.RepoName;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of a selection.
 *
 * @param all the named repositories in their order, and then the owner's by name
 * @param requests about how many requests to the forge it took
 */
public record SelectedRepos(List<Repo> all, int requests) {

    /**
     * @param id the forge's id of the repository, or its owner/name if it was not found
     * @param obstacle why it can have no run; null if it can
     */
    public record Repo(
            String id,
            RepoName name,
            boolean hasIssues,
            @Nullable Obstacle obstacle) {

        public boolean wasFound() {
            return obstacle == null || !id.contains("/");
        }
    }

    public record Obstacle(Reason reason, String message) {}

    public List<Repo> usable() {
        return all.stream().filter(repo -> repo.obstacle() == null).toList();
    }

    /** For a spawner, an empty repository is no problem, since it joins by itself with its first commit. */
    public List<String> problems() {
        return describe(obstacle -> obstacle.reason() != Reason.REPO_EMPTY);
    }

    public List<String> obstacles() {
        return describe(_ -> true);
    }

    private List<String> describe(Predicate<Obstacle> isWanted) {
        return all.stream()
                .flatMap(repo -> Stream.ofNullable(repo.obstacle()))
                .filter(isWanted)
                .map(obstacle -> Text.singleLine(obstacle.message()))
                .distinct()
                .toList();
    }

    /** Returns why no repository can have a run, if none can. */
    public Optional<Obstacle> obstacleToAll() {
        if (!usable().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(
                all.isEmpty()
                        ? new Obstacle(
                                Reason.NOTHING_SELECTED,
                                "repos selects no repository: check its owner, topics and exclude, and that the credential can see the repositories")
                        : new Obstacle(
                                Reason.NOTHING_SELECTED,
                                "none of the selected repositories can have a run; for example, "
                                        + requireNonNull(all.getFirst().obstacle())
                                                .message()));
    }
}
