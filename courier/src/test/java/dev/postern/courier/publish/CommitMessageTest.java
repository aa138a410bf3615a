package dev.postern.courier.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.courier.CourierFixture;
import dev.postern.protocol.event.Event;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Only the recipe's own templates may close an issue or notify someone. */
class CommitMessageTest extends CourierFixture {
    @Test
    void closingKeywordsAndMentionsAreEscapedAndNothingElseChanges() throws IOException {
        Event.Delivery event = run.run(COMMIT + """
                ; put b.txt b; git add -A; git commit -qm 'Fixes #12' -m 'Thanks @octocat, closes acme/other#3'
                put c.txt c; commit""");

        assertThat(onOrigin("git log -1 --format=%B agent/run~"))
                .isEqualTo("Fixes #\u206012\n\nThanks @\u2060octocat, closes acme/other#\u20603");
        String allButMessages = "git log --format='%T %an %ae %ad %cn %ce %cd' agent/run; git rev-parse agent/run~2";
        assertThat(onOrigin(allButMessages)).isEqualTo(run.agent(allButMessages));
        assertThat(event.change().commit()).isEqualTo(onOrigin("git rev-parse agent/run"));
    }

    @Test
    void editsThatAreRedeliveredLaterStillBuildOnWhatWasPushed() throws IOException {
        Event.Delivery first = run.supervise("put a.txt a; git add -A; git commit -qm 'Fixes #12'; put b.txt b");
        newRun().redeliver(run, first.kept());

        assertThat(onOrigin("git rev-parse agent/run~"))
                .isEqualTo(first.change().commit());
    }
}
