/** Lists the supported kinds of forge, and is the only way for other modules to reach one. */
@NullMarked
package dev.postern.forge.registry;

import org.jspecify.annotations.NullMarked;
