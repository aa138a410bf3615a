package dev.postern.forge;

import dev.postern.common.RunFailure;
import java.time.Instant;
import java.util.List;

/** What a person who has signed in with a forge may do there. */
public interface ForgeUser {
    /** @param name as owner/name, in lower case */
    record WritableRepo(String id, String name, Instant created) {}

    String login() throws RunFailure;

    List<WritableRepo> writableRepos() throws RunFailure;
}
