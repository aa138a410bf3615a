package dev.postern.courier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.protocol.RunFailure;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectChecker;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.PackParser;
import org.eclipse.jgit.transport.TransportBundle;

/** Reads the bundle, as hostile bytes, into the courier's own repository. */
final class Outbox {
    private static final int MAX_HEADER_BYTES = 1 << 20;

    private Outbox() {}

    /** The bundle's own refs count for nothing: the commit is the one that the supervisor named on the line. */
    static ObjectId importBundle(Path bundle, String commit, Repository repository) throws RunFailure {
        if (!ObjectId.isId(commit)) {
            throw new RunFailure("the marker names no commit");
        }
        if (!Files.isRegularFile(bundle, NOFOLLOW_LINKS)) {
            throw new RunFailure("the outbox holds no bundle, or it is not a regular file");
        }
        try (InputStream in = new BufferedInputStream(Files.newInputStream(bundle, NOFOLLOW_LINKS));
                ObjectInserter inserter = repository.newObjectInserter()) {
            skipHeader(in);
            PackParser parser = inserter.newPackParser(in);
            parser.setAllowThin(true);
            parser.setCheckEofAfterPackFooter(true);
            parser.setObjectChecker(new ObjectChecker());
            parser.parse(NullProgressMonitor.INSTANCE);
            inserter.flush();
            return ObjectId.fromString(commit);
        } catch (IOException e) {
            throw new RunFailure("the bundle is not valid", e);
        }
    }

    private static void skipHeader(InputStream in) throws IOException {
        byte[] signature = (TransportBundle.V2_BUNDLE_SIGNATURE + "\n").getBytes(UTF_8);
        if (!Arrays.equals(signature, in.readNBytes(signature.length))) {
            throw new IOException("it is not a version 2 git bundle");
        }
        int previous = '\n';
        for (int count = 0; count < MAX_HEADER_BYTES && previous >= 0; count++) {
            int next = in.read();
            if (previous == '\n' && next == '\n') {
                return;
            }
            previous = next;
        }
        throw new IOException("its header has no end");
    }
}
