/** The HTTP API, and who may call which part of it. */
@NullMarked
package dev.postern.archive.api;

import org.jspecify.annotations.NullMarked;
