/** The courier checks and delivers the commits. In a run that has one, nothing else can write to the forge. */
@NullMarked
package dev.postern.courier;

import org.jspecify.annotations.NullMarked;
