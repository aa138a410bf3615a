/** Addresses, proxies, trusted certificates and the loopback channel between containers. */
@NullMarked
package dev.postern.common.net;

import org.jspecify.annotations.NullMarked;
