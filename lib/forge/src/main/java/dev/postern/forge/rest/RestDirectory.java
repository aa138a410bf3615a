package dev.postern.forge.rest;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.RepoDirectory;
import dev.postern.protocol.remote.RepoName;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The list of an owner's repositories, for forges whose API is modelled on GitHub's. */
public abstract class RestDirectory implements RepoDirectory {

    private static final Set<String> FIELDS = Set.of(
            "id", "full_name", "topics", "archived", "disabled", "mirror", "empty", "has_issues", "external_tracker");

    /** Its paths are relative to the root of the API. */
    protected final RestApi api;

    protected RestDirectory(RestApi api) {
        this.api = api;
    }

    /** Returns empty if the forge does not know the owner. The result may include other owners' repositories. */
    protected abstract Optional<List<JsonNode>> listAll() throws RunFailure;

    protected final String owner() {
        return api.repo().owner();
    }

    protected final Optional<List<JsonNode>> listAt(String path, String pointer) throws RunFailure {
        return api.listFields(path, pointer, FIELDS, "could not list the repositories of " + owner());
    }

    @Override
    public final List<Repo> list() throws RunFailure {
        return listAll()
                .orElseThrow(() -> new RunFailure("the owner " + owner() + " was not found at " + api.apiUrl()
                        + ": check repos.owner, and that the credential has access to it"))
                .stream()
                .flatMap(repository -> parse(repository).stream())
                .filter(repo -> repo.name().owner().equalsIgnoreCase(owner()))
                .toList();
    }

    @Override
    public final Optional<Repo> find(RepoName name) throws RunFailure {
        return api.getIfVisible("/repos/" + name).flatMap(RestDirectory::parse);
    }

    /** A name that could not be put into a URL is left out. */
    private static Optional<Repo> parse(JsonNode repository) {
        return RepoName.parse(repository.path("full_name").asText())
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
                        repository.path("empty").asBoolean(),
                        repository.path("has_issues").asBoolean(true) && !repository.hasNonNull("external_tracker")));
    }
}
