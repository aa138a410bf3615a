/** Finds and masks credentials in text and bytes. */
@NullMarked
package dev.postern.common.secrets;

import org.jspecify.annotations.NullMarked;
