package dev.postern.courier.policy;

import dev.postern.common.RunFailure;
import org.eclipse.jgit.revwalk.RevCommit;

/** A violated rule. The message names the rule, the path, the commit and a remedy. It never quotes what was found. */
public final class PolicyViolation extends RunFailure {
    private final boolean isOfTheAgent;

    PolicyViolation(String rule, String where, String remedy) {
        this("refused by policy (" + rule + "): " + where + "; " + remedy, true);
    }

    private PolicyViolation(String explanation, boolean isOfTheAgent) {
        super(explanation);
        this.isOfTheAgent = isOfTheAgent;
    }

    /** For a violation in the recipe's or the Agent's own text, which another round could not mend. */
    public PolicyViolation notOfTheAgent() {
        return new PolicyViolation(explanation(), false);
    }

    public boolean isOfTheAgent() {
        return isOfTheAgent;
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
