package dev.postern.courier.policy;

import dev.postern.common.RunFailure;
import org.eclipse.jgit.revwalk.RevCommit;

/** A violated rule. The message names the rule, the path, the commit and a remedy. It never quotes what was found. */
public final class PolicyViolation extends RunFailure {
    PolicyViolation(String rule, String where, String remedy) {
        super("refused by policy (" + rule + "): " + where + "; " + remedy);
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
