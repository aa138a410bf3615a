/** Serves the issues of all repositories that a spawner's repos selects. */
@NullMarked
package dev.postern.operator.spawner.issues.repos;

import org.jspecify.annotations.NullMarked;
