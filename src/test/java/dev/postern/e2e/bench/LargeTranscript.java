package dev.postern.e2e.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.postern.archive.console.SampleRuns;
import dev.postern.common.net.ArchiveHttp;
import dev.postern.e2e.fixtures.AgentRun;
import dev.postern.e2e.fixtures.Cluster;
import dev.postern.protocol.archive.ArchiveAccess;
import java.io.IOException;
import java.net.URI;

/** Puts a long transcript into the archive. An agent would need minutes for that, because its log has a rate limit. */
final class LargeTranscript {
    private LargeTranscript() {}

    static void replace(AgentRun run, int bytes) throws IOException {
        byte[] turn = String.join(
                        "\n",
                        SampleRuns.says("Some words. ".repeat(20)),
                        SampleRuns.calls("Bash", "make test"),
                        SampleRuns.returns("a line of output\n".repeat(40)),
                        "")
                .getBytes(UTF_8);
        int turns = bytes / turn.length + 1;
        new ArchiveHttp(
                        URI.create(Cluster.archiveUrl()),
                        Cluster.sh("kubectl create token postern --audience " + ArchiveAccess.AUDIENCE))
                .post(
                        "/operator/runs/" + run.awaitRecord().summary().uid() + "/logs/agent?complete=true",
                        (long) turns * turn.length,
                        out -> {
                            for (int sent = 0; sent < turns; sent++) {
                                out.write(turn);
                            }
                        });
    }
}
