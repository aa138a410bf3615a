package dev.postern.archive.console.access;

import dev.postern.archive.store.RunScope;

/** Who is looking at the console. */
public sealed interface Viewer {
    RunScope scope();

    /** Someone who may read a namespace's records. Their kubectl plugin passes the pages on, and carries out the actions. */
    record Namespace(String name, String uid) implements Viewer {
        @Override
        public RunScope scope() {
            return RunScope.ofNamespace(uid);
        }
    }

    /** Someone who has signed in with the forge, and can only read. */
    record OfForge(String login, RunScope scope) implements Viewer {}
}
