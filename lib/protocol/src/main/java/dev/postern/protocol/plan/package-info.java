/** What the operator tells each container of a run to do. */
@NullMarked
package dev.postern.protocol.plan;

import org.jspecify.annotations.NullMarked;
