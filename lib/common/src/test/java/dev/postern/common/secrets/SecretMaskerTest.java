package dev.postern.common.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.text.Json;
import java.util.List;
import org.junit.jupiter.api.Test;

class SecretMaskerTest {
    private final SecretMasker masker = new SecretMasker();

    @Test
    void aRotationMasksEveryFormOfOnlyItsLatestValues() {
        SecretMasker.Rotation rotation = masker.newRotation(2);

        rotation.add(List.of("first-plain", "first-encoded"));
        rotation.add(List.of("second-plain", "second-encoded"));
        rotation.add(List.of("third-plain"));

        assertThat(masker.apply("first-plain first-encoded second-plain second-encoded third-plain"))
                .isEqualTo("first-plain first-encoded *** *** ***");
    }

    @Test
    void aValueThatLeavesARotationStaysMaskedWhileAnythingElseHasIt() {
        SecretMasker.Rotation rotation = masker.newRotation(2);
        masker.add("permanent-value");
        masker.newRotation(1).add(List.of("shared-value"));

        for (String value :
                List.of("permanent-value", "shared-value", "repeated-value", "repeated-value", "latest-value")) {
            rotation.add(List.of(value));
        }

        assertThat(masker.apply("permanent-value shared-value repeated-value latest-value"))
                .isEqualTo("*** *** *** ***");
    }

    @Test
    void masksEachLineOfASecretAlsoInsideJson() {
        SecretMasker masker = new SecretMasker();
        masker.add("first\"line-0001\nsecond-line-0002\n");
        masker.add("second-line-0002-and-more");
        masker.add("short");

        assertThat(masker.apply(Json.write("first\"line-0001 second-line-0002-and-more short")))
                .isEqualTo("\"*** *** short\"");
    }
}
