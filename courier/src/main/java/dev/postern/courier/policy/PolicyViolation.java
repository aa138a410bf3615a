package dev.postern.courier.policy;

import dev.postern.common.RunFailure;
import org.eclipse.jgit.revwalk.RevCommit;

/** A broken rule. Its text names the rule, the path and the commit, and never what was found there. */
public final class PolicyViolation extends RunFailure {
    PolicyViolation(String rule, String where) {
        super("refused by policy (" + rule + "): " + where);
    }

    static String at(String path, RevCommit commit) {
        return path + " in " + name(commit);
    }

    static String at(long line, String path, RevCommit commit) {
        return "line " + line + " of " + at(path, commit);
    }

    static String name(RevCommit commit) {
        return "commit " + commit.name();
    }
}
