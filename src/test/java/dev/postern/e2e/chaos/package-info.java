/** Runs every kind of work while the parts around it fail. */
@NullMarked
package dev.postern.e2e.chaos;

import org.jspecify.annotations.NullMarked;
