/** Works out the state of a run from its Job, its pod and their logs. */
@NullMarked
package dev.postern.operator.agent.diagnosis;

import org.jspecify.annotations.NullMarked;
