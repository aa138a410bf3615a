/** Checks a run and renders its plan Secret and Job. Everything here is a pure function: there is no client. */
@NullMarked
package dev.postern.operator.render;

import org.jspecify.annotations.NullMarked;
