/** Checks commits against the delivery policy before anything is pushed. */
@NullMarked
package dev.postern.courier.policy;

import org.jspecify.annotations.NullMarked;
