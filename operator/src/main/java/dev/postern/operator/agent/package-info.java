/** Reconciles Agents: resolves and starts a run, then reads its pod into status. */
@NullMarked
package dev.postern.operator.agent;

import org.jspecify.annotations.NullMarked;
