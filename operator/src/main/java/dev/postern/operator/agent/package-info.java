/** Reconciles Agents: it observes a run, decides what state the run is in, and acts on that. */
@NullMarked
package dev.postern.operator.agent;

import org.jspecify.annotations.NullMarked;
