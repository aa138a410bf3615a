package dev.postern.protocol;

/** What was pushed, and the size of the whole pull request with it. */
public record Change(String branch, String commit, int files, int additions, int deletions) {}
