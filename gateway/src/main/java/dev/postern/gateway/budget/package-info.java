/** Prices model calls, and enforces a run's limits on them. */
@NullMarked
package dev.postern.gateway.budget;

import org.jspecify.annotations.NullMarked;
