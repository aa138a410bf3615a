/** The first process of the agent container: it runs the CLI, ends it, and bundles its commits. */
@NullMarked
package dev.postern.supervisor;

import org.jspecify.annotations.NullMarked;
