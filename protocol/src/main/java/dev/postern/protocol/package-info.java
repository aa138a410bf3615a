/** What crosses a container boundary: the plans, the events and the marker. */
@NullMarked
package dev.postern.protocol;

import org.jspecify.annotations.NullMarked;
