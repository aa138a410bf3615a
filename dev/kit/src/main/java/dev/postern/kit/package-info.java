/** Servers, stand-ins and helpers for the demo and the tests. None of it is in an image. */
@NullMarked
package dev.postern.kit;

import org.jspecify.annotations.NullMarked;
