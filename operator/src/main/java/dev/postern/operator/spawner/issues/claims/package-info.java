/** A spawner's record of each issue, and the steps from starting a run to reporting its end. */
@NullMarked
package dev.postern.operator.spawner.issues.claims;

import org.jspecify.annotations.NullMarked;
