/** The HTTP client for requests that carry a credential, and its retries. */
@NullMarked
package dev.postern.forge.http;

import org.jspecify.annotations.NullMarked;
