/** Decides whether work may leave the pod. It reads only the courier's own repository, and writes nothing. */
@NullMarked
package dev.postern.courier.gate;

import org.jspecify.annotations.NullMarked;
