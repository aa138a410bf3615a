package dev.postern.git;

import java.util.List;
import org.eclipse.jgit.revwalk.RevCommit;

/** A commit, and the paths in which it differs from every tree that it was compared with. */
public record CommitDiff(RevCommit commit, List<TreeDiff.Difference> differences) {}
