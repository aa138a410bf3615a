package dev.postern.courier.bundle;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.postern.common.RunFailure;
import dev.postern.courier.policy.CommitRange;
import dev.postern.git.WorkLimits;
import dev.postern.protocol.message.Checkout;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.eclipse.jgit.errors.CorruptObjectException;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectChecker;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.transport.PackParser;
import org.eclipse.jgit.transport.TransportBundle;

/** A bundle that the agent may have crafted, and the commit that it is claimed to end in. */
record UntrustedBundle(Path file, ObjectId tip) {
    private static final int MAX_HEADER_BYTES = 1 << 20;

    /**
     * Imports the bundle into the courier's own repository. The bundle's refs are ignored in favour of the announced
     * tip.
     */
    CommitRange importInto(Repository repository, Checkout checkout) throws RunFailure {
        try {
            try (InputStream pack = pack()) {
                PackLimits.check(pack);
            }
            insertInto(repository);
            return CommitRange.read(repository, checkout, tip);
        } catch (WorkLimits.Exceeded e) {
            throw new RunFailure("the work is too large", e);
        } catch (IOException e) {
            boolean fsck = e instanceof CorruptObjectException corrupt && corrupt.getErrorType() != null;
            throw new RunFailure(fsck ? "refused by policy (git's fsck)" : "the bundle is not valid", e);
        }
    }

    private void insertInto(Repository repository) throws IOException {
        try (InputStream pack = pack();
                ObjectInserter inserter = repository.newObjectInserter()) {
            PackParser parser = inserter.newPackParser(pack);
            parser.setAllowThin(true);
            parser.setCheckEofAfterPackFooter(true);
            parser.setObjectChecker(new ObjectChecker());
            parser.parse(NullProgressMonitor.INSTANCE);
            inserter.flush();
        }
    }

    /** Opens the file, and skips to the first byte after the bundle's header. */
    private InputStream pack() throws IOException {
        InputStream in = new BufferedInputStream(Files.newInputStream(file, NOFOLLOW_LINKS), 64 << 10);
        byte[] signature = (TransportBundle.V2_BUNDLE_SIGNATURE + "\n").getBytes(UTF_8);
        int previous = Arrays.equals(signature, in.readNBytes(signature.length)) ? '\n' : -1;
        for (int count = 0; count < MAX_HEADER_BYTES && previous >= 0; count++) {
            int next = in.read();
            if (previous == '\n' && next == '\n') {
                return in;
            }
            previous = next;
        }
        in.close();
        throw new IOException("it has no header of a version 2 git bundle");
    }
}
