package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.RepoDirectory;
import dev.postern.forge.http.ForgeResponse;
import dev.postern.protocol.remote.RepoName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The list of an owner's repositories, for forges whose API is modelled on GitHub's. */
public abstract class RestDirectory implements RepoDirectory {

    private static final Set<String> FIELDS = Set.of(
            "id",
            "full_name",
            "topics",
            "archived",
            "disabled",
            "mirror",
            "empty",
            "size",
            "has_issues",
            "external_tracker");

    /** Its paths are relative to the root of the API. */
    protected final RestApi api;

    protected RestDirectory(RestApi api) {
        this.api = api;
    }

    /** Returns empty if the forge does not know the owner. The result may include other owners' repositories. */
    protected abstract Optional<List<JsonNode>> listAll() throws RunFailure;

    /** Returns which of these repositories of size 0 have no commit, if the forge's list does not say that. */
    protected Set<RepoName> emptyAmong(List<RepoName> repos) throws RunFailure {
        return Set.of();
    }

    protected final String owner() {
        return api.repo().owner();
    }

    protected final Optional<List<JsonNode>> listAt(String path, String pointer) throws RunFailure {
        return api.listFields(path, pointer, FIELDS, "could not list the repositories of " + owner());
    }

    @Override
    public final List<Repo> list() throws RunFailure {
        List<JsonNode> listed = listAll()
                .orElseThrow(() -> new RunFailure("the owner " + owner() + " was not found at " + api.apiUrl()
                        + ": check repos.owner, and that the credential has access to it"));
        return parseAll(listed.stream()
                .filter(repository -> nameOf(repository)
                        .filter(name -> name.owner().equalsIgnoreCase(owner()))
                        .isPresent())
                .toList());
    }

    @Override
    public final Optional<Repo> find(RepoName name) throws RunFailure {
        ForgeResponse response = api.get("/repos/" + name);
        return response.status() == 404
                ? Optional.empty()
                : parseAll(List.of(response.expect("could not read " + name))).stream()
                        .findFirst();
    }

    private List<Repo> parseAll(List<JsonNode> repositories) throws RunFailure {
        Set<RepoName> empty = emptyAmong(repositories.stream()
                .filter(repository -> repository.path("size").asLong(-1) == 0)
                .flatMap(repository -> nameOf(repository).stream())
                .toList());
        return repositories.stream()
                .flatMap(repository -> parse(repository, empty).stream())
                .toList();
    }

    /** A name that could not be put into a URL is left out. */
    private static Optional<RepoName> nameOf(JsonNode repository) {
        return RepoName.parse(repository.path("full_name").asText());
    }

    private static Optional<Repo> parse(JsonNode repository, Set<RepoName> empty) {
        return nameOf(repository)
                .filter(_ -> repository.path("id").isIntegralNumber())
                .map(name -> new Repo(
                        repository.path("id").asText(),
                        name,
                        repository
                                .path("topics")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList(),
                        Stream.of("archived", "disabled", "mirror")
                                .anyMatch(flag -> repository.path(flag).asBoolean()),
                        repository.path("empty").asBoolean() || empty.contains(name),
                        repository.path("has_issues").asBoolean(true) && !repository.hasNonNull("external_tracker")));
    }
}
