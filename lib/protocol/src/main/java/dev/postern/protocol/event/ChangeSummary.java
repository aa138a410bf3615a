package dev.postern.protocol.event;

/** What was pushed, and the size of the whole pull request with it. */
public record ChangeSummary(String branch, String commit, int files, int additions, int deletions) {}
