/** What all reconcilers share: conditions, Events, writes that may lose a race, and calls that run in the background. */
@NullMarked
package dev.postern.operator.reconcile;

import org.jspecify.annotations.NullMarked;
