/** The ends of the control channels to the courier and the gateway. */
@NullMarked
package dev.postern.supervisor.connection;

import org.jspecify.annotations.NullMarked;
