/** What the programs must agree on about a model's API. */
@NullMarked
package dev.postern.protocol.model;

import org.jspecify.annotations.NullMarked;
