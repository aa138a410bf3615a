/** Text on its way between systems: JSON, truncation and escaping. */
@NullMarked
package dev.postern.common.text;

import org.jspecify.annotations.NullMarked;
