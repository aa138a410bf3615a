package dev.postern.planner.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Text;
import dev.postern.crds.agent.Agent;
import dev.postern.protocol.remote.RepoName;
import java.util.Locale;

/** Builds names that Kubernetes accepts. */
public final class ObjectNames {
    /** The name of each run's plan Secret starts with this. */
    public static final String PLAN_PREFIX = "agent-plan-";

    private static final int MAX_LENGTH = 63;
    private static final int MAX_REPO_CHARS = 40;

    private ObjectNames() {}

    public static String job(Agent agent) {
        return job(agent.getMetadata().getName());
    }

    public static String job(String agentName) {
        return shortened("agent-job-" + agentName);
    }

    /** Fits a name into a label's value. A long name ends in its hash, so that two names stay distinct. */
    public static String shortened(String name) {
        if (name.length() <= MAX_LENGTH) {
            return name;
        }
        String suffix = "-" + hash(name).substring(0, 10);
        return name.substring(0, MAX_LENGTH - suffix.length()).replaceFirst("[.-]+$", "") + suffix;
    }

    /**
     * Names an Agent for one of many repositories.
     *
     * @param identity whatever tells that Agent from all others with the same prefix
     */
    public static String forRepo(String prefix, RepoName repo, String identity) {
        String readable = repo.name().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        return (prefix + "-" + readable.substring(0, Math.min(readable.length(), MAX_REPO_CHARS)) + "-")
                        .replaceAll("-+", "-")
                + hash(identity).substring(0, 10);
    }

    public static String hash(String text) {
        return Text.sha256(text.getBytes(UTF_8));
    }
}
