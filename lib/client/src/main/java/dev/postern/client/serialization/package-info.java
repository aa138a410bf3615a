/** Deserializes Postern's resources so that one invalid object cannot stop a watch or a list. */
@NullMarked
package dev.postern.client.serialization;

import org.jspecify.annotations.NullMarked;
