/** Reads what the API server sends, so that a bad object never breaks the list or the watch that it is in. */
@NullMarked
package dev.postern.operator.read;

import org.jspecify.annotations.NullMarked;
