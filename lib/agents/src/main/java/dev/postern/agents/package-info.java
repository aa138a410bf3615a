/** The list of supported agent CLIs, and the checks and parsing that draw on all of them. */
@NullMarked
package dev.postern.agents;

import org.jspecify.annotations.NullMarked;
