package dev.postern.crds;

import static java.util.stream.Collectors.toMap;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Every reason that Postern gives in a condition or an Event. The manual explains each one. */
public enum Reason {
    // An Agent is waiting to start.
    STATION_NOT_FOUND("StationNotFound"),
    RECIPE_NOT_FOUND("RecipeNotFound"),
    RECIPE_IS_NEW("RecipeIsNew"),
    HELD("Held"),
    ARCHIVE_UNAVAILABLE("ArchiveUnavailable"),
    EARLIER_RUN_IN_PROGRESS("EarlierRunInProgress"),
    QUEUED("Queued"),
    WAITING_FOR_BUDGET("WaitingForBudget"),
    WAITING_FOR_RATE_LIMIT("WaitingForRateLimit"),
    QUOTA_EXHAUSTED("QuotaExhausted"),
    QUOTA_MISMATCH("QuotaMismatch"),
    JOB_SUSPENDED("JobSuspended"),
    JOB_NOT_CREATED("JobNotCreated"),
    JOB_NAME_TAKEN("JobNameTaken"),

    // An Agent's run is in progress.
    JOB_CREATED("JobCreated"),
    POD_NOT_CREATED("PodNotCreated"),
    POD_NOT_SCHEDULED("PodNotScheduled"),
    POD_STARTING("PodStarting"),
    PREPARING("Preparing"),
    AGENT_RUNNING("AgentRunning"),
    DELIVERING("Delivering"),
    KEEPING_WORK("KeepingWork"),
    STOPPING("Stopping"),
    ASKING_FORGE("AskingForge"),
    OPERATOR_ERROR("OperatorError"),

    // An Agent has succeeded.
    PULL_REQUEST_OPENED("PullRequestOpened"),
    NO_NEW_COMMITS("NoNewCommits"),
    WORK_HELD("WorkHeld"),
    COMPLETED("Completed"),

    // An Agent has failed after its Job was created.
    INIT_FAILED("InitFailed"),
    SETUP_FAILED("SetupFailed"),
    AGENT_FAILED("AgentFailed"),
    CHECKS_FAILED("ChecksFailed"),
    VERIFIER_FAILED("VerifierFailed"),
    GATEWAY_FAILED("GatewayFailed"),
    DELIVERY_FAILED("DeliveryFailed"),
    OUT_OF_MEMORY("OutOfMemory"),
    CONTAINER_CANNOT_START("ContainerCannotStart"),
    POD_NOT_STARTED("PodNotStarted"),
    POD_DISRUPTED("PodDisrupted"),
    POD_DELETED("PodDeleted"),
    JOB_DELETED("JobDeleted"),
    CANCELLED("Cancelled"),
    REPLACED("Replaced"),

    // An object was refused. A recipe, a Station or a spawner reports these too.
    INVALID_FIELD("InvalidField"),
    LIMIT_EXCEEDED("LimitExceeded"),
    UNSUPPORTED_EXECUTION("UnsupportedExecution"),
    NO_REPOSITORY("NoRepository"),
    NO_CREDENTIAL("NoCredential"),
    INCOMPLETE_BROKER("IncompleteBroker"),
    INVALID_BRANCH("InvalidBranch"),
    INVALID_BASE("InvalidBase"),
    INVALID_REF("InvalidRef"),
    BRANCH_IS_BASE("BranchIsBase"),
    NO_TARGET_REPO("NoTargetRepo"),
    INVALID_REPO("InvalidRepo"),
    REPO_NOT_ALLOWED("RepoNotAllowed"),
    NO_API_URL("NoApiUrl"),
    UNSUPPORTED_FORGE("UnsupportedForge"),
    INVALID_HOST("InvalidHost"),
    UNKNOWN_HOST_GROUP("UnknownHostGroup"),
    MODEL_UNREACHABLE("ModelUnreachable"),
    EMPTY_TITLE("EmptyTitle"),
    INVALID_URL("InvalidUrl"),
    INVALID_PATH("InvalidPath"),
    INVALID_POLICY("InvalidPolicy"),
    INVALID_MODEL("InvalidModel"),
    MODEL_NOT_ALLOWED("ModelNotAllowed"),
    MISSING_COMMAND("MissingCommand"),
    UNENFORCEABLE_SETTING("UnenforceableSetting"),
    INVALID_MCP_SERVER("InvalidMcpServer"),
    INVALID_CHECK("InvalidCheck"),
    INVALID_SKILL("InvalidSkill"),
    INVALID_SIGNING("InvalidSigning"),
    MISSING_PARAMETER("MissingParameter"),
    INVALID_OUTPUT("InvalidOutput"),
    INVALID_SCHEMA("InvalidSchema"),
    PROMPT_TOO_LONG("PromptTooLong"),
    ARGUMENT_TOO_LONG("ArgumentTooLong"),
    INVALID_ARGUMENT("InvalidArgument"),
    NO_KEPT_WORK("NoKeptWork"),
    OTHER_COMMIT("OtherCommit"),
    OTHER_RECIPE("OtherRecipe"),
    NO_EARLIER_RUN("NoEarlierRun"),
    INVALID_FILE("InvalidFile"),
    NO_DELIVERY("NoDelivery"),
    CREDENTIAL_MAPPED("CredentialMapped"),
    CREDENTIAL_ROUTE("CredentialRoute"),
    NO_AGENT_CONTAINER("NoAgentContainer"),
    RESERVED_NAME("ReservedName"),
    UNSAFE_STATION("UnsafeStation"),
    RECIPE_NOT_ALLOWED("RecipeNotAllowed"),
    INVALID_JOB("InvalidJob"),
    INVALID_SCHEDULE("InvalidSchedule"),
    BUDGET_TOO_SMALL("BudgetTooSmall"),
    UNMEASURED_COST("UnmeasuredCost"),

    // A recipe or a Station is ready.
    VALID("Valid"),
    NEEDS_BROKER("NeedsBroker"),

    // The state of a budget.
    WITHIN_BUDGET("WithinBudget"),
    BUDGET_NEARLY_USED("BudgetNearlyUsed"),
    BUDGET_USED_UP("BudgetUsedUp"),

    // The state of a spawner.
    ACTIVE("Active"),
    SUSPENDED("Suspended"),
    BAD_CREDENTIAL("BadCredential"),
    RATE_LIMITED("RateLimited"),
    FORGE_REFUSED("ForgeRefused"),
    FORGE_UNAVAILABLE("ForgeUnavailable"),

    // The state of a campaign.
    LISTING_REPOSITORIES("ListingRepositories"),
    CANARY_RUNNING("CanaryRunning"),
    IN_PROGRESS("InProgress"),
    AWAITING_APPROVAL("AwaitingApproval"),
    AWAITING_MERGE("AwaitingMerge"),
    CANARY_FAILED("CanaryFailed"),
    TOO_MANY_FAILURES("TooManyFailures"),
    NOTHING_SELECTED("NothingSelected"),
    PROGRESS_LOST("ProgressLost"),

    // Why one repository of a campaign or a spawner gets no run, or has no result.
    REPO_NOT_FOUND("RepoNotFound"),
    REPO_READ_ONLY("RepoReadOnly"),
    REPO_EMPTY("RepoEmpty"),
    AGENT_DELETED("AgentDeleted"),

    // A spawner records these only as Events.
    LABEL_IGNORED("LabelIgnored"),
    COMMAND_IGNORED("CommandIgnored"),
    REVIEW_IGNORED("ReviewIgnored");

    private static final Map<String, Reason> BY_VALUE =
            Stream.of(values()).collect(toMap(Reason::value, reason -> reason));

    private final String value;

    Reason(String value) {
        this.value = value;
    }

    /** Returns empty for a reason that this version does not know. */
    public static Optional<Reason> parse(String value) {
        return Optional.ofNullable(BY_VALUE.get(value));
    }

    /** The spelling that users see. */
    public String value() {
        return value;
    }

    @Override
    public String toString() {
        return value;
    }
}
