package dev.postern.forge;

import dev.postern.protocol.RepoName;
import dev.postern.protocol.RunFailure;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The issues of one repository, and what comes back on its pull requests. Every write is safe to repeat. */
public interface Tracker {
    /** @param version changes whenever the issue does */
    record Listed(long number, String version) {}

    /**
     * An issue, and the last time that the label was put on it.
     *
     * @param edited whether the title or body may have changed since
     */
    record Labelling(String id, String actor, Instant at, boolean edited, String title, String body, String url) {}

    /** @param text fetched only for feedback that is acted on */
    record Feedback(String id, Retries.Step<String> text) {}

    /** An instance remembers ETags, so keep it between polls. */
    static Tracker of(Http http, URI apiUrl, RepoName repo, Lease lease) {
        RestApi api = new RestApi(http, apiUrl, repo, lease);
        return Forge.isGitea(apiUrl) ? new GiteaTracker(api) : new GitHubTracker(api);
    }

    /** The open issues with this label, oldest first, without pull requests. */
    List<Listed> labelled(String label) throws RunFailure;

    /** Empty if the issue is closed, or no longer has the label. */
    Optional<Labelling> labelling(long issue, String label) throws RunFailure;

    boolean canWrite(String user) throws RunFailure;

    void createMissingLabels(List<String> labels) throws RunFailure;

    void addLabel(long issue, String label) throws RunFailure;

    void removeLabel(long issue, String label) throws RunFailure;

    /** @param key hidden in the comment, by which a second attempt finds the first */
    void commentOnce(long issue, String key, String text) throws RunFailure;

    /** The commit at the head of a pull request; empty once it is closed or merged. */
    Optional<String> openHead(long pullRequest) throws RunFailure;

    List<Feedback> failedChecks(String commit) throws RunFailure;

    /** The reviews that still ask for changes, from people who can write. */
    List<Feedback> changeRequests(long pullRequest, Instant since) throws RunFailure;
}
