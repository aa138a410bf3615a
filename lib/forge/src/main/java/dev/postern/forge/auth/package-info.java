/** Reads, mints and revokes git credentials. */
@NullMarked
package dev.postern.forge.auth;

import org.jspecify.annotations.NullMarked;
