/** The trigger that starts an Agent for each labelled issue, and reports on the issue how the run ended. */
@NullMarked
package dev.postern.operator.spawner.issues;

import org.jspecify.annotations.NullMarked;
