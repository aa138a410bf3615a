package dev.postern.planner.metadata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Text;
import dev.postern.crds.agent.Agent;

/** Builds names that Kubernetes accepts. */
public final class ObjectNames {
    /** The name of each run's plan Secret starts with this. */
    public static final String PLAN_PREFIX = "agent-plan-";

    private static final int MAX_LENGTH = 63;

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

    public static String hash(String text) {
        return Text.sha256(text.getBytes(UTF_8));
    }
}
