/** What the gateway's HTTP services share: their server, and keeping credentials out of their replies. */
@NullMarked
package dev.postern.gateway.http;

import org.jspecify.annotations.NullMarked;
