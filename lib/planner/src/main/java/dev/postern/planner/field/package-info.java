/** Parses and checks the values of single fields. */
@NullMarked
package dev.postern.planner.field;

import org.jspecify.annotations.NullMarked;
