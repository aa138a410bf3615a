package dev.postern.protocol.remote;

import java.net.URI;

/**
 * A repository on a forge, as its API knows it. The planner works this out once, so no container has to guess.
 *
 * @param kind the id of the forge's software, such as {@code github}
 * @param apiUrl the root of the API, without a trailing slash
 */
public record ForgeRef(String kind, URI apiUrl, RepoName repo) {
    /** Returns another repository on the same forge. */
    public ForgeRef withRepo(RepoName other) {
        return new ForgeRef(kind, apiUrl, other);
    }
}
