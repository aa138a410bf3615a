package dev.postern.agents.spi;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.hosts.AllowedHosts;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProviderHostsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            THE_REGION | eu-1                    | eu-1-ai.example.com |
            THE_REGION | global                  | ai.example.com      |
            THE_REGION | eu-1                    | us-1-ai.example.com | ["eu-1-ai.example.com"] }. If
            OTHER      | x                       | us-1-ai.example.com |
            OTHER      | x                       | other.example.com   | ["THE_REGION-ai.example.com"] }, and replace what is in capitals
            BASE_URL   | http://localhost:8080/v | other.example.com   |
            """)
    void adviceNamesTheHostUnlessARuleMayAllowIt(String variable, String value, String rule, String expected)
            throws Exception {
        Optional<String> advice = ProviderHosts.of(
                        Map.of(variable, value), List.of("BASE_URL"), List.of("{THE_REGION}-ai.example.com"))
                .advice(AllowedHosts.parse(List.of(rule), List.of()).rules());

        if (expected == null) {
            assertThat(advice).isEmpty();
        } else {
            assertThat(advice.orElseThrow()).contains(expected);
        }
    }
}
