/** The HTTP proxy that is a confined agent's only way out of the pod. */
@NullMarked
package dev.postern.gateway.proxy;

import org.jspecify.annotations.NullMarked;
