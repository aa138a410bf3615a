package dev.postern.forge;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DescriptionSectionTest {
    private final String description =
            "Closes #1\n\n" + DescriptionSection.SUMMARY.wrap("Old\n\n- [ ] Reviewed") + "\n\nDeploy on Monday.";

    @Test
    void replacingKeepsWhatPeopleWroteAroundAndInsideTheSection() {
        String edited = description
                .replace("Old\n", "Old\nAsk Finance first.\n")
                .replace("[ ]", "[x]")
                .replace("\n", "\r\n");

        String replaced = DescriptionSection.SUMMARY.replaceIn(edited, "New");

        assertThat(replaced.replace("\r", ""))
                .isEqualTo("Closes #1\n\n" + DescriptionSection.SUMMARY.wrap("New")
                        + "\n\nAsk Finance first.\n\nDeploy on Monday.");
        assertThat(DescriptionSection.SUMMARY.replaceIn(replaced, "New")).isEqualTo(replaced);
    }

    @Test
    void onlyOurOwnLinesAreReadBack() {
        assertThat(DescriptionSection.SUMMARY.readFrom(description.replace("Old\n", "Old\nTheirs\n")))
                .contains("Old\n\n- [ ] Reviewed");
        assertThat(DescriptionSection.REPORT.readFrom(description)).isEmpty();
    }

    @Test
    void aSectionWhoseEndWasDeletedDoesNotSwallowWhatFollows() {
        String once =
                DescriptionSection.SUMMARY.replaceIn(description.replace("<!-- postern end of summary -->", ""), "New");

        assertThat(DescriptionSection.SUMMARY.replaceIn(once, "Newer"))
                .contains("Deploy on Monday.", "Newer")
                .doesNotContain("New\n");
    }
}
