/** The rules that a resolved Station, recipe and run must follow. */
@NullMarked
package dev.postern.planner.validate;

import org.jspecify.annotations.NullMarked;
