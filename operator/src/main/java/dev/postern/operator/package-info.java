/** The operator's entry point, which elects a leader and starts the controllers. */
@NullMarked
package dev.postern.operator;

import org.jspecify.annotations.NullMarked;
