/** Reconciles Stations. */
@NullMarked
package dev.postern.operator.station;

import org.jspecify.annotations.NullMarked;
