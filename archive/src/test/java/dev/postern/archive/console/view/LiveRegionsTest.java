package dev.postern.archive.console.view;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class LiveRegionsTest {
    private static LiveRegions page(String failures, String repos) {
        return new LiveRegions(Address.of(), new TreeMap<>(Map.of("failures", failures, "repos", repos)), 3);
    }

    @Test
    void aRegionThatBecomesEmptyIsSentEvenIfAnotherWasEmptyBefore() {
        assertThat(page("", "").changedSince(page("one failure", "").version())).containsExactly("failures");
    }
}
