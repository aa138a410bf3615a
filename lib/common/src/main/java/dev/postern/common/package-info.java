/** The failure that ends a step of a run. */
@NullMarked
package dev.postern.common;

import org.jspecify.annotations.NullMarked;
