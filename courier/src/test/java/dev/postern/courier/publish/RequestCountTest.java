package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.kit.Server;
import dev.postern.protocol.plan.Branches;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The operator paces runs by these numbers. */
class RequestCountTest extends CourierFixture {

    private List<String> methodsOfApiRequests() {
        return github.requests().stream()
                .filter(request -> request.uri().getPath().startsWith("/api/"))
                .map(Server.Request::method)
                .toList();
    }

    @Test
    void aNewPullRequestTakesOneWriteAndAtMostSevenReads() throws IOException {
        run.branches = new Branches("agents/campaign-node", Branches.DEFAULT_BRANCH);
        run.continueBranch = true;

        assertThat(run.run(COMMIT).url()).isNotNull();

        assertThat(methodsOfApiRequests())
                .containsOnlyOnce("POST")
                .containsOnly("GET", "POST")
                .hasSizeLessThanOrEqualTo(8);
    }

    @Test
    void checksLabelsAndReviewersTakeOneWriteEach() throws IOException {
        run.verifyWith("true", false);
        run.labels = List.of("one", "two");
        run.reviewers = List.of("ada", "bob");

        run.rounds(COMMIT);

        assertThat(methodsOfApiRequests())
                .filteredOn(method -> !method.equals("GET"))
                .hasSize(4);
    }

    @Test
    void addingToAnOpenPullRequestTakesTwoWrites() throws IOException {
        openPullRequest(ISSUE);
        nextRun(ISSUE, true);
        run.followsUp = true;
        run.summary = "More.";

        run.run("echo two > b.txt; git add -A; git commit -qm More");

        assertThat(methodsOfApiRequests())
                .filteredOn(method -> !method.equals("GET"))
                .hasSize(2);
    }
}
