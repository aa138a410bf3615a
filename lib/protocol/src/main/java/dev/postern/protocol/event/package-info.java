/** What the containers of a run write to their logs and sinks. */
@NullMarked
package dev.postern.protocol.event;

import org.jspecify.annotations.NullMarked;
