/** Builds the Job, its pod and the Secret that holds the plans. */
@NullMarked
package dev.postern.planner.pod;

import org.jspecify.annotations.NullMarked;
