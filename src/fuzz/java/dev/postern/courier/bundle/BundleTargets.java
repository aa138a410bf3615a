package dev.postern.courier.bundle;

import dev.postern.fuzz.Fuzz;
import java.io.IOException;
import java.io.InputStream;

public final class BundleTargets {
    private BundleTargets() {}

    /** The seed has a file and a delta, both without compression. */
    @Fuzz("PACK\0\0\0\2\0\0\0\2" + "\61\170\1\1\1\0\376\377a\0b\0b" + "\144\15\170\1\1\4\0\373\377\1\1\1b\0\157\0\146")
    public static void packLimits(InputStream input) throws IOException {
        PackLimits.check(input);
    }
}
