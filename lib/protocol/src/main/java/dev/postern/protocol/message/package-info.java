/** What the containers of a run tell each other. */
@NullMarked
package dev.postern.protocol.message;

import org.jspecify.annotations.NullMarked;
