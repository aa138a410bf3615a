package dev.postern.operator.agent.diagnosis;

import io.fabric8.kubernetes.api.model.Quantity;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the API server's refusal for a ResourceQuota. */
public final class QuotaRefusal {
    private static final Pattern EXCEEDED =
            Pattern.compile("exceeded quota: \\S+, requested: (\\S+), used: \\S+, limited: (\\S+)");
    private static final Pattern UNSPECIFIED = Pattern.compile("failed quota: \\S+ must specify .*");

    private QuotaRefusal() {}

    /** Whether the request would fit once other runs have ended. */
    public static boolean isExhausted(String message) {
        Matcher refusal = EXCEEDED.matcher(message);
        if (!refusal.find()) {
            return false;
        }
        Map<String, Quantity> limits = amounts(refusal.group(2));
        return amounts(refusal.group(1)).entrySet().stream().allMatch(wanted -> {
            Quantity limit = limits.getOrDefault(wanted.getKey(), wanted.getValue());
            // A limit of 0 is how a team pauses a namespace.
            return limit.getNumericalAmount().signum() == 0 || wanted.getValue().compareTo(limit) <= 0;
        });
    }

    /** Returns what to do if a quota will never admit the pod as it is; empty for any other message. */
    static Optional<String> mismatch(String message) {
        String otherwise = " in the chart's run.resources or in the Station, which affects only new runs";
        if (EXCEEDED.matcher(message).find() && !isExhausted(message)) {
            return Optional.of(withoutVolatileParts(message)
                    + "; the quota is smaller than one run, so raise it, or lower the resources" + otherwise);
        }
        return UNSPECIFIED
                .matcher(message)
                .results()
                .findFirst()
                .map(refusal -> refusal.group()
                        + "; give the namespace a LimitRange with defaults, or set these resources" + otherwise);
    }

    public static String waitingMessage(String refusal) {
        return "waiting for room in a ResourceQuota: " + withoutVolatileParts(refusal);
    }

    /** Drops the pod's random name and the current use, since each change of those would be a write to the status. */
    public static String withoutVolatileParts(String message) {
        return EXCEEDED.matcher(message)
                .results()
                .findFirst()
                .map(match -> match.group().replaceFirst(", used: \\S+,", ","))
                .orElseGet(() -> message.replaceFirst("pods \"[^\"]+\" is forbidden", "the pod is forbidden"));
    }

    private static Map<String, Quantity> amounts(String list) {
        return Stream.of(list.split(","))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> new Quantity(pair[pair.length - 1])));
    }
}
