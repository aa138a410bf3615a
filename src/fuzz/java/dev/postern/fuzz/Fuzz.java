package dev.postern.fuzz;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/**
 * Marks a static method as a fuzz target. It takes the input as a {@code String} in UTF-8, a {@code byte[]} or an
 * {@code InputStream}. It passes if it returns, or throws an exception that its {@code throws} clause names.
 */
@Retention(RetentionPolicy.RUNTIME)
public @interface Fuzz {
    /** A few short, valid inputs. For a target that takes bytes, each char is one byte. */
    String[] value();

    /** The size of the longest input that the parser's callers let through, if that is not about 1 MiB. */
    int maxBytes() default 1 << 20;

    int heapMib() default 128;
}
