/** Limits the agent's processes to the pod's loopback interface. */
@NullMarked
package dev.postern.supervisor.confinement;

import org.jspecify.annotations.NullMarked;
