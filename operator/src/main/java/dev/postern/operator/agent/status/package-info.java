/** Records a run: its status, Events and metrics, and the Secret with its kept work. */
@NullMarked
package dev.postern.operator.agent.status;

import org.jspecify.annotations.NullMarked;
