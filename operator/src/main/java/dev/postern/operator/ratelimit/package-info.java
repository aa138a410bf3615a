/** Keeps the runs that share a credential within GitHub's rate limits. */
@NullMarked
package dev.postern.operator.ratelimit;

import org.jspecify.annotations.NullMarked;
