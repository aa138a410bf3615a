/** Names and owner references for the objects that Postern creates. */
@NullMarked
package dev.postern.planner.metadata;

import org.jspecify.annotations.NullMarked;
