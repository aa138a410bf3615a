package dev.postern.crds;

/** The labels and annotations that Postern sets and reads. */
public final class Labels {
    /** Marks every object of a run, with the value {@link #COMPONENT_JOB}. */
    public static final String COMPONENT = Api.GROUP + "/component";

    public static final String COMPONENT_JOB = "job";

    // Each of these three is set twice: as a label, which may be shortened, and as an annotation with the full name.
    public static final String AGENT = Api.GROUP + "/agent";
    public static final String STATION = Api.GROUP + "/station";
    public static final String RECIPE = Api.GROUP + "/agent-definition";

    /** Names the spawner that created an Agent. */
    public static final String SPAWNER = Api.GROUP + "/spawner";

    /** Names the campaign that an Agent or a slice belongs to. */
    public static final String CAMPAIGN = Api.GROUP + "/campaign";

    /** A ConfigMap needs this label before an Agent's {@code files} may name it. */
    public static final String INPUT = Api.GROUP + "/input";

    /** An Agent does not start while it has this annotation. Its spawner or its campaign removes it. */
    public static final String HOLD_ANNOTATION = Api.GROUP + "/hold";

    /** On an Agent with held work, this names the Agent that has published or replaced that work. */
    public static final String HOLD_ENDED_BY_ANNOTATION = Api.GROUP + "/hold-ended-by";

    /** On a redelivery, this is the only commit that it may deliver. */
    public static final String APPROVED_COMMIT_ANNOTATION = Api.GROUP + "/approved-commit";

    /** On a retry of all of a campaign's repositories, this numbers the wave, which begins with canaries again. */
    public static final String WAVE_ANNOTATION = Api.GROUP + "/wave";

    /** A campaign puts this on an Agent whose result it has stored. History deletes none of its Agents before that. */
    public static final String RECORDED_ANNOTATION = Api.GROUP + "/recorded";

    /** On an Agent that the concurrency policy Replace has cancelled, this names the Agent that takes its place. */
    public static final String REPLACED_BY_ANNOTATION = Api.GROUP + "/replaced-by";

    /** On a Job, this holds the repository and branch that are copied to its Agent's status. */
    public static final String DESTINATION_ANNOTATION = Api.GROUP + "/destination";

    /** On a Job, this holds what is copied to its Agent's {@code status.rateLimit}. */
    public static final String RATE_LIMIT_ANNOTATION = Api.GROUP + "/rate-limit";

    /** On a Job, this holds what the archive needs to know of the run's pod. */
    public static final String ARCHIVE_ANNOTATION = Api.GROUP + "/archive";

    /** On an Agent, this names whoever asked for the run. Its creator writes it, and nothing verifies it. */
    public static final String STARTED_BY_ANNOTATION = Api.GROUP + "/started-by";

    /** On the readers' ServiceAccount, this names the archive's Service, as namespace/name. */
    public static final String ARCHIVE_SERVICE_ANNOTATION = Api.GROUP + "/archive-service";

    private Labels() {}
}
