/** The sidecar that holds the run's keys: its entry point, and its life cycle on the control channel. */
@NullMarked
package dev.postern.gateway;

import org.jspecify.annotations.NullMarked;
