/** Git operations on JGit that are safe on a repository which a hijacked agent has changed. */
@NullMarked
package dev.postern.git;

import org.jspecify.annotations.NullMarked;
