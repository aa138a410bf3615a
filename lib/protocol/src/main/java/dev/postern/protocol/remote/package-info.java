/** How a plan names a repository, its forge and its credential. */
@NullMarked
package dev.postern.protocol.remote;

import org.jspecify.annotations.NullMarked;
