/** The model proxy, which filters the agent's calls, adds the key, and counts their tokens. */
@NullMarked
package dev.postern.gateway.model;

import org.jspecify.annotations.NullMarked;
