/** The operator's entry point and configuration. */
@NullMarked
package dev.postern.operator;

import org.jspecify.annotations.NullMarked;
