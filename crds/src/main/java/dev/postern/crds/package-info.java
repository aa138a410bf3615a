/** What the custom resources share. Each kind has its own package, whose descriptions and rules become the CRDs and so are written for users. */
@NullMarked
package dev.postern.crds;

import org.jspecify.annotations.NullMarked;
