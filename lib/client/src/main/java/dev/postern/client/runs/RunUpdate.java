package dev.postern.client.runs;

import dev.postern.crds.agent.Agent;

/** One thing that a {@link RunFollower} reports about a run. */
public sealed interface RunUpdate {
    /** There is no log to read at the moment, and the Agent's status says why. This repeats on every poll. */
    record Waiting(Agent agent) implements RunUpdate {}

    /** A line of a container's log. The agent controls the text, so it must be escaped wherever it is shown. */
    record LogLine(String container, String text) implements RunUpdate {}

    /** A line of {@code status.output}, which replaces the logs once the pod is gone. The agent controls the text. */
    record StatusOutputLine(String text) implements RunUpdate {}

    record LogUnavailable(String container, Exception cause) implements RunUpdate {}

    /** Something that the archive's record of the run lacks. */
    record MissingFromRecord(String what) implements RunUpdate {}

    /** The last update of a run. */
    record Ended(Agent agent) implements RunUpdate {}
}
