package dev.postern.planner.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.common.text.Text;
import dev.postern.crds.Agent;
import dev.postern.crds.Api;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.OwnerReference;

/** The names of what a run creates. */
public final class Names {
    public static final String INIT = "init";
    public static final String AGENT = "agent";
    public static final String GATEWAY = "gateway";
    public static final String COURIER = "courier";

    /** Keeps a pod from being scheduled until its Agent's status names it. */
    public static final String GATE = Api.GROUP + "/recorded";

    public static final String PLAN_PREFIX = "agent-plan-";

    private static final int MAX_LENGTH = 63;

    private Names() {}

    public static String job(Agent agent) {
        return shortened("agent-job-" + agent.getMetadata().getName());
    }

    public static String shortened(String name) {
        if (name.length() <= MAX_LENGTH) {
            return name;
        }
        String suffix = "-" + hash(name).substring(0, 10);
        return name.substring(0, MAX_LENGTH - suffix.length()).replaceFirst("[.-]+$", "") + suffix;
    }

    public static OwnerReference ownedBy(HasMetadata owner) {
        return new OwnerReference(
                owner.getApiVersion(),
                null,
                true,
                owner.getKind(),
                owner.getMetadata().getName(),
                owner.getMetadata().getUid());
    }

    public static String hash(String text) {
        return Text.sha256(text.getBytes(UTF_8));
    }
}
