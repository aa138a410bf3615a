/** Reads our resources so that one bad object cannot stop a watch. */
@NullMarked
package dev.postern.client.serialization;

import org.jspecify.annotations.NullMarked;
