package dev.postern.supervisor.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.agents.spi.AgentOutcome;
import dev.postern.common.secrets.SecretMasker;
import dev.postern.fuzz.Fuzz;
import dev.postern.protocol.event.Event;
import java.io.InputStream;
import java.util.List;

public final class OutputTargets {
    private OutputTargets() {}

    @Fuzz(value = "one\r\n\n\303\251\377 two", maxBytes = 2 << 20)
    public static void outputLines(InputStream input) {
        OutputLines.read(input, line -> {
            if (line.contains("\n")
                    || line.length() > OutputLines.MAX_LINE_BYTES + 1 + OutputLines.TRUNCATION_MARK.length()) {
                throw new AssertionError("this is not one line within the limit");
            }
        });
    }

    @Fuzz({"{\"kind\":\"round\",\"round\":1,\"reason\":\"a\"}", "{\"kind\":\"a\",\"b\":[{\"\\u006bind\":1}]} \r\t{ 1"})
    public static void forgedEventDetector(String input) {
        String line = input.replace("\n", "");
        if (!ForgedEventDetector.looksLikeOurEvent(line)) {
            assertThat(Event.last(line, Event.class)).isEmpty();
        }
    }

    @Fuzz("ok 1\n\033[31;1m- Error: a\033[0m\n  at b\n0 failed, errors: 0\n")
    public static void failureExcerpt(String input) {
        FailureExcerpt excerpt = new FailureExcerpt(new SecretMasker());
        input.lines().forEach(excerpt::add);
        excerpt.firstError();
        assertThat(excerpt.text()).hasSizeLessThan(20_000).doesNotContain("\033");
    }

    @Fuzz({"""
        {"status":"done","title":"a","summary":{"en":"b","de":"c"},"reply":"d","answers":[{"thread":1,"text":"e"}]}""", "```json\n{\"status\":\"blocked\",\"reason\":\"a\"}\n```"})
    public static void reportValidator(String input) {
        ReportValidator validator = new ReportValidator(List.of("en", "de"));
        validator.replyIn(validator.validate(AgentOutcome.succeeded(input)));
    }
}
