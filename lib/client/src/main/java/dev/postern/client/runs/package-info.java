/** Finds, starts and cancels runs, and follows their state and logs. */
@NullMarked
package dev.postern.client.runs;

import org.jspecify.annotations.NullMarked;
