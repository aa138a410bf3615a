/** What the archive exchanges with the operator, with pods and with the plugin. It also stores some of these as JSON, so a field may be added but never renamed. */
@NullMarked
package dev.postern.protocol.archive;

import org.jspecify.annotations.NullMarked;
