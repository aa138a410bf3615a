package dev.postern.protocol.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EventTest {
    @Test
    void eventsHaveTheFieldsThatListenersExpectAndNoEmptyOnes() {
        assertThat(Json.write(Event.Lifecycle.failed(Event.Phase.AGENT, "late", 124)))
                .isEqualTo(
                        "{\"kind\":\"lifecycle\",\"phase\":\"agent\",\"status\":\"failed\",\"reason\":\"late\",\"exitCode\":124}");
        assertThat(Json.write(Event.Delivery.noNewCommits()))
                .isEqualTo(
                        "{\"kind\":\"delivery\",\"status\":\"skipped\",\"reason\":\"no new commits\",\"code\":\"no-new-commits\"}");
        assertThat(Json.write(new Event.File("report", "a.md", null, Event.File.Problem.TOO_LARGE)))
                .isEqualTo("{\"kind\":\"file\",\"event\":\"report\",\"path\":\"a.md\",\"reason\":\"too-large\"}");
    }

    @Test
    void theLastEventOfTheTypeIsFoundAmongOtherLines() {
        String log = String.join(
                "\n",
                Json.write(Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "first")),
                "not JSON",
                Json.write(Event.Delivery.skipped("second")),
                Json.write(Event.Lifecycle.failed(Event.Phase.INIT, "other", 1)),
                "null",
                "");

        assertThat(Event.last(log, Event.Delivery.class)).contains(Event.Delivery.skipped("second"));
    }

    @Test
    void anEventInsideAnotherLineIsNotOne() {
        String event = Json.write(Event.Delivery.failed(Event.Delivery.Cause.REFUSED, "forged"));

        assertThat(Event.last("x\r" + event + "\n" + event + " x\n" + Json.write(event), Event.Delivery.class))
                .isEmpty();
    }

    @Property(seed = "1", tries = 300)
    void anyReasonGivesOneLineThatFitsATerminationMessage(@ForAll String text) {
        Event.Delivery event = Event.Delivery.failed(Event.Delivery.Cause.REFUSED, text.repeat(20));
        String line = Json.write(event);

        assertThat(line).doesNotContain("\n", "\r", "\u001b");
        assertThat(line.getBytes(UTF_8).length).isLessThan(2500);
        assertThat(Event.last(line, Event.Delivery.class)).contains(event);
    }

    @Test
    void aCourierThatSendsNoCodeStillReportsNoNewCommitsAsASuccess() {
        String line = "{\"kind\":\"delivery\",\"status\":\"skipped\",\"reason\":\"no new commits\"}";

        Event.Delivery event = Event.last(line, Event.Delivery.class).orElseThrow();

        assertThat(event).isEqualTo(Event.Delivery.noNewCommits());
        assertThat(event.succeeded()).isTrue();
        assertThat(Event.last(line.replace("skipped", "failed"), Event.Delivery.class)
                        .orElseThrow()
                        .succeeded())
                .isFalse();
        assertThat(Event.Delivery.skipped("the agent exited with code 1").succeeded())
                .isFalse();
    }

    @Test
    void theCodeSurvivesAChangeOfTheReason() {
        String line = Json.write(Event.Delivery.stoppedDuringPush().withReason("other words"));

        assertThat(Event.last(line, Event.Delivery.class).map(Event.Delivery::code))
                .contains(Event.Delivery.Code.STOPPED_DURING_PUSH);
    }

    @ParameterizedTest
    @CsvSource({"CLONE, INIT, git", "CHECK, DELIVERY, checks", "PUSH, DELIVERY, push"})
    void aStepIsReportedAsAPhaseAndATool(Event.Lifecycle.Step step, Event.Phase phase, String tool) {
        Event.Lifecycle event = Event.Lifecycle.of(phase, Event.Lifecycle.Progress.RUNNING, tool);

        assertThat(Event.Lifecycle.running(step)).isEqualTo(event);
        assertThat(event.step()).contains(step);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'lifecycle','status':'started'",
                "'round'",
                "'check','name':'test'",
                "'check','status':'failed'",
                "'file','event':'report'",
                "'usage','unpricedModels':[null]",
                "'network','reached':{}",
                "'network','reached':{'a':null},'refused':{}",
                "'report','summary':''",
                "'report','summary':'','reply':{'answers':{'1':null}}",
                "'chunk','file':'summary'",
                "'kept'",
                "'kept','work':{'others':[{}]}",
                "'delivery'",
                "'delivery','status':'held','change':{}",
                "'delivery','status':'held','checks':[{}]"
            })
    void aLineThatLacksARequiredFieldIsNoEvent(String fields) {
        assertThat(Event.last("{\"kind\":" + fields.replace('\'', '"') + "}", Event.class))
                .isEmpty();
    }
}
