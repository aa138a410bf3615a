package dev.postern.operator.render;

import com.google.re2j.PatternSyntaxException;
import dev.postern.crds.DeliverySpec;
import dev.postern.protocol.Json;
import dev.postern.protocol.Policy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The recipe's {@code delivery.policy}, checked. */
final class Policies {
    private Policies() {}

    static Policy of(DeliverySpec.@Nullable PolicySpec spec) throws Refusal {
        if (spec == null) {
            return Policy.DEFAULT;
        }
        for (String pattern : spec.denyPatterns()) {
            try {
                com.google.re2j.Pattern.compile(pattern);
            } catch (PatternSyntaxException e) {
                throw new Refusal(
                        "InvalidPolicy",
                        "delivery.policy.denyPatterns",
                        "the entry " + Json.write(pattern) + " of denyPatterns is not an RE2 expression: "
                                + e.getDescription());
            }
        }
        return new Policy(
                spec.maxFiles(),
                spec.maxLines(),
                pathRules("denyPaths", spec.denyPaths()),
                pathRules("allowPaths", spec.allowPaths()),
                spec.denyPatterns());
    }

    /** Git passes over a rule that can match nothing, which here would be a denial that silently does not hold. */
    private static List<String> pathRules(String field, List<String> rules) throws Refusal {
        for (String rule : rules) {
            if (rule.isBlank() || rule.matches("(?s)[#\\s].*|!?\\.\\.?/.*|.*\\p{Cc}.*|.*\\[[^\\]]*")) {
                throw new Refusal(
                        "InvalidPolicy",
                        "delivery.policy." + field,
                        "the entry " + Json.write(rule) + " of " + field
                                + " would match nothing: write one gitignore rule to an entry, such as keys/ or /flake.lock");
            }
        }
        return rules;
    }
}
