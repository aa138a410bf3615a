/** What the REST APIs of the forges have in common. */
@NullMarked
package dev.postern.forge.rest;

import org.jspecify.annotations.NullMarked;
