/** Receives the deliveries of forges, each of which only makes a spawner poll early. */
@NullMarked
package dev.postern.operator.webhook;

import org.jspecify.annotations.NullMarked;
