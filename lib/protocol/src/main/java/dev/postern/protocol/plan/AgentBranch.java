package dev.postern.protocol.plan;

import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A branch under {@code agent/} or {@code agents/}. Where {@code agents/issue-7} cannot be used, its variants are
 * {@code agents/issue-7_2} and {@code agents_2/issue-7}. An Agent's name has no underscore, so no variant is another run's branch.
 */
public record AgentBranch(String folder, int folderNumber, String leaf, int leafNumber) {
    public static final Comparator<AgentBranch> OLDEST_FIRST =
            Comparator.comparingInt(AgentBranch::leafNumber).thenComparingInt(AgentBranch::folderNumber);

    private static final String NUMBER = "(?:_([2-9]|[1-9]\\d{1,5}))?";
    private static final Pattern NAME = Pattern.compile("(agents?)" + NUMBER + "/(.+?)" + NUMBER, Pattern.DOTALL);

    public static Optional<AgentBranch> parse(String name) {
        Matcher parts = NAME.matcher(name);
        return parts.matches()
                ? Optional.of(
                        new AgentBranch(parts.group(1), number(parts.group(2)), parts.group(3), number(parts.group(4))))
                : Optional.empty();
    }

    public boolean isVariantOf(AgentBranch other) {
        return folder.equals(other.folder) && leaf.equals(other.leaf);
    }

    public AgentBranch inNextFolder() {
        return new AgentBranch(folder, folderNumber + 1, leaf, leafNumber);
    }

    public AgentBranch numbered(int number) {
        return new AgentBranch(folder, folderNumber, leaf, number);
    }

    public String folderName() {
        return folder + suffix(folderNumber);
    }

    public String name() {
        return folderName() + "/" + leaf + suffix(leafNumber);
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 1 : Integer.parseInt(digits);
    }

    private static String suffix(int number) {
        return number == 1 ? "" : "_" + number;
    }
}
