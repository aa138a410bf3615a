/** JGit, set up for repositories that a hijacked agent has had its hands on. */
@NullMarked
package dev.postern.git;

import org.jspecify.annotations.NullMarked;
