package dev.postern.planner.validate;

import static java.util.Objects.requireNonNullElse;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Estimates the cost of an expression without compiling it. RE2/J has no limits of its own: it writes nested
 * repetitions out in full, and it never returns from folding the case of some characters.
 */
final class RegexCost {
    /** RE2/J cycles through a letter's cases until it is back at that letter. For these letters, the cycle never ends. */
    private static final int FIRST_UNFOLDABLE = 0x1C80;

    private static final int LAST_UNFOLDABLE = 0x1C88;

    /** A range that covers these two holds every letter with a case, and is not folded. */
    private static final int FIRST_FOLDED = 'A';

    private static final int LAST_FOLDED = 0x1044F;

    private static final String CHARACTER = "\\\\x\\{\\p{XDigit}++}|\\\\x\\p{XDigit}{2}|\\\\[0-7]{1,3}|\\\\.|.";
    private static final String NAMED_CLASS = "\\\\[pP](?:\\{[^}]*+}|.)|\\\\[dDsSwW]";
    private static final Pattern IN_CLASS = Pattern.compile(
            "(?s)\\[:\\^?[a-z]++:]|" + NAMED_CLASS + "|(?<low>" + CHARACTER + ")(?:-(?!])(?<high>" + CHARACTER + "))?");
    private static final Pattern TOKEN = Pattern.compile("(?s)\\\\Q(?<quoted>.*?)(?:\\\\E|\\z)"
            + "|\\(\\?(?<on>[imsU]*+)(?:-(?<off>[imsU]*+))?(?<ending>[:)])"
            + "|\\{(?<min>0|[1-9]\\d{0,7})(?:,(?<max>0|[1-9]\\d{0,7})?)?}"
            + "|\\[\\^?|" + NAMED_CLASS + "|" + CHARACTER);

    /** Far past any limit, and too small to overflow when it is repeated. */
    private static final long SATURATED_SIZE = Integer.MAX_VALUE;

    private static final class Group {
        long size;
        long lastItem;
        boolean ignoresCase;

        Group(boolean ignoresCase) {
            this.ignoresCase = ignoresCase;
        }

        void add(long item) {
            size = Math.min(SATURATED_SIZE, size + item);
            lastItem = item;
        }

        void repeatLast(long times, long overhead) {
            size -= lastItem;
            add(Math.min(SATURATED_SIZE, (lastItem + overhead) * Math.max(1, times)));
        }
    }

    private final String expression;
    private final Deque<Group> outer = new ArrayDeque<>();
    private Group group = new Group(false);
    private int depth;
    private boolean unfoldable;

    RegexCost(String expression) {
        this.expression = expression;
        Matcher token = TOKEN.matcher(expression);
        int at = 0;
        while (token.region(at, expression.length()).lookingAt()) {
            at = token.group().startsWith("[") ? characterClass(token.end()) : consume(token);
        }
        while (!outer.isEmpty()) {
            close();
        }
    }

    /** An upper bound on the number of instructions, not counting the two that every program has. */
    long size() {
        return group.size + 1;
    }

    int depth() {
        return depth;
    }

    boolean ignoresCaseOfUnfoldable() {
        return unfoldable;
    }

    private int consume(Matcher token) {
        if (token.group("quoted") != null) {
            token.group("quoted").codePoints().forEach(this::literal);
        } else if (token.group("ending") != null) {
            if (token.group("ending").equals(":")) {
                open();
            }
            group.ignoresCase = (group.ignoresCase || token.group("on").contains("i"))
                    && !requireNonNullElse(token.group("off"), "").contains("i");
        } else if (token.group("min") != null) {
            group.repeatLast(Long.parseLong(requireNonNullElse(token.group("max"), token.group("min"))), 2);
        } else {
            switch (token.group()) {
                case "(" -> open();
                case ")" -> close();
                case "*", "+", "?" -> group.repeatLast(1, 2);
                case "|" -> group.add(3);
                default -> literal(codePoint(token.group()));
            }
        }
        return token.end();
    }

    private void open() {
        outer.push(group);
        group = new Group(group.ignoresCase);
        depth = Math.max(depth, outer.size());
    }

    private void close() {
        if (!outer.isEmpty()) {
            long size = group.size + 3;
            group = outer.pop();
            group.add(size);
        }
    }

    private void literal(int character) {
        range(character, character);
        group.add(1);
    }

    /** Returns the index after the class. A closing bracket at its very start is a member. */
    private int characterClass(int start) {
        Matcher member = IN_CLASS.matcher(expression);
        int at = start;
        while ((at == start || !expression.startsWith("]", at))
                && member.region(at, expression.length()).lookingAt()) {
            String low = member.group("low");
            if (low != null) {
                range(codePoint(low), codePoint(requireNonNullElse(member.group("high"), low)));
            }
            at = member.end();
        }
        group.add(1);
        return Math.min(at + 1, expression.length());
    }

    private void range(int low, int high) {
        unfoldable |= group.ignoresCase
                && low <= LAST_UNFOLDABLE
                && high >= FIRST_UNFOLDABLE
                && !(low <= FIRST_FOLDED && high >= LAST_FOLDED);
    }

    /** Exact from {@link #FIRST_FOLDED} upwards. */
    private static int codePoint(String written) {
        if (written.matches("\\\\x(\\p{XDigit}{2}|\\{\\p{XDigit}+})")) {
            return new BigInteger(written.replaceAll("[\\\\x{}]", ""), 16)
                    .min(BigInteger.valueOf(Character.MAX_CODE_POINT))
                    .intValue();
        }
        if (written.matches("\\\\[0-7]+")) {
            return Integer.parseInt(written.substring(1), 8);
        }
        return written.matches("\\\\[afnrtv]") ? 0 : written.codePointBefore(written.length());
    }
}
