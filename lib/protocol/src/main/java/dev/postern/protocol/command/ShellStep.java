package dev.postern.protocol.command;

import java.util.List;

/** The recipe's setup, or one of its checks: shell commands that run in order, within one time limit. */
public record ShellStep(String name, List<String> commands, long timeoutSeconds) {
    /** No check may have this name. */
    public static final String SETUP = "setup";
}
