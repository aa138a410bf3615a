package dev.postern.courier.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.git.TreeDiff;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jgit.attributes.Attribute;
import org.eclipse.jgit.attributes.AttributesNode;
import org.eclipse.jgit.attributes.AttributesRule;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.eclipse.jgit.util.RawParseUtils;

/** Recognizes Git LFS files. Their content is not in the bundle, so it could be neither checked nor pushed. */
final class LfsFiles {
    private static final byte[] POINTER = "version https://git-lfs.github.com/spec/".getBytes(UTF_8);
    private static final int MAX_POINTER_BYTES = 1024;

    private final ObjectReader reader;
    private final RevCommit start;
    private final Map<String, List<AttributesRule>> rulesByFolder = new HashMap<>();

    LfsFiles(ObjectReader reader, RevCommit start) {
        this.reader = reader;
        this.start = start;
    }

    boolean contains(TreeDiff.Difference difference) throws IOException {
        for (TreeDiff.Entry version : difference
                .versions()
                .filter(TreeDiff.Entry::hasContent)
                .distinct()
                .toList()) {
            if (reader.getObjectSize(version.id(), Constants.OBJ_BLOB) < MAX_POINTER_BYTES
                    && RawParseUtils.match(reader.open(version.id()).getCachedBytes(), 0, POINTER) >= 0) {
                return true;
            }
        }
        return difference.after().hasContent() && isTracked(difference.path());
    }

    /** Uses the start commit's attributes, in which a deeper file and a later line take precedence. */
    private boolean isTracked(String path) throws IOException {
        boolean tracked = false;
        int end = 0;
        do {
            for (AttributesRule rule : rulesIn(path.substring(0, end))) {
                for (Attribute attribute : rule.getAttributes()) {
                    if (attribute.getKey().equals("filter") && rule.isMatch(path.substring(end), false)) {
                        tracked = "lfs".equals(attribute.getValue());
                    }
                }
            }
            end = path.indexOf('/', end) + 1;
        } while (end > 0);
        return tracked;
    }

    private List<AttributesRule> rulesIn(String folder) throws IOException {
        List<AttributesRule> known = rulesByFolder.get(folder);
        if (known != null) {
            return known;
        }
        AttributesNode node = new AttributesNode();
        try (TreeWalk file = TreeWalk.forPath(reader, folder + Constants.DOT_GIT_ATTRIBUTES, start.getTree())) {
            if (file != null && file.getFileMode().getObjectType() == Constants.OBJ_BLOB) {
                try (InputStream in = reader.open(file.getObjectId(0)).openStream()) {
                    node.parse(in);
                }
            }
        }
        rulesByFolder.put(folder, node.getRules());
        return node.getRules();
    }
}
