/** What the pages show, worked out from the records. The templates only arrange it. */
@NullMarked
package dev.postern.archive.console.view;

import org.jspecify.annotations.NullMarked;
