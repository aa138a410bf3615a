/** Reads Markdown that an outsider or an agent wrote, and makes it safe to show on a forge. */
@NullMarked
package dev.postern.forge.markdown;

import org.jspecify.annotations.NullMarked;
