package dev.postern.operator.spawner.issues.repos;

import dev.postern.common.RunFailure;
import dev.postern.operator.spawner.SpawnerStore;
import dev.postern.planner.run.ForgeTarget;

/** Works on the issues of one repository. Each method blocks, and they are called one at a time. */
public interface RepoWorker extends AutoCloseable {

    enum Task {
        /** Reads what has happened, and starts the runs that are due. */
        POLL,
        /** Follows the runs in progress, and starts nothing. */
        ADVANCE_CLAIMS,
        /** Tells the issues of a deleted spawner that their work has ended. */
        ABANDON_CLAIMS,
        /** Creates the label that starts a run. */
        OFFER_LABEL
    }

    void run(SpawnerStore store, ForgeTarget target, Task task) throws RunFailure;

    /** An error message from a server may repeat the credential. */
    String mask(String text);

    /** Revokes an App's token, which is a call to the forge. The worker can be used again. */
    @Override
    void close();
}
