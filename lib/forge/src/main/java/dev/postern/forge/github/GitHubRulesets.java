package dev.postern.forge.github;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.postern.common.RunFailure;
import dev.postern.forge.Forge;
import dev.postern.forge.rest.RestApi;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rulesets that apply to a branch. Classic branch protection is visible only to administrators.
 *
 * @param isApp GitHub documents who may bypass a ruleset only for users, so that answer is not trusted for an App
 */
record GitHubRulesets(RestApi api, boolean isApp) {
    private static final String SIGNATURES = "required_signatures";

    /** These never concern a push that only adds commits to a branch. */
    private static final Set<String> HARMLESS = Set.of("deletion", "non_fast_forward", "copilot_code_review");

    private record Rule(String type, JsonNode parameters, String rulesetName, String bypass) {}

    Forge.Protection protection(String branch) throws RunFailure {
        List<Rule> rules = rules(branch);
        List<Rule> inForce = rules.stream()
                .filter(rule -> isApp || !rule.bypass().matches("always|exempt"))
                .toList();
        List<Rule> certain = inForce.stream()
                .filter(rule -> !isApp && rule.bypass().matches("never|pull_requests_only"))
                .toList();
        String mayRefuse = inForce.stream()
                .filter(rule -> !acceptsName(rule, branch))
                .map(rule -> rule.type() + " (in " + rule.rulesetName() + ")")
                .collect(Collectors.joining(", "));
        return new Forge.Protection(
                first(certain, rule -> rule.type().matches("creation|" + SIGNATURES) || refusesName(rule, branch)),
                first(certain, rule -> rule.type().matches("update|pull_request|" + SIGNATURES)),
                first(rules, rule -> rule.type().equals(SIGNATURES)),
                mayRefuse.isEmpty() ? null : "these rules apply to the branch, and may refuse a push: " + mayRefuse);
    }

    private List<Rule> rules(String branch) throws RunFailure {
        Map<Long, JsonNode> rulesets = new HashMap<>();
        List<Rule> rules = new ArrayList<>();
        // A private repository on the free plan has no rulesets, and answers 403.
        for (JsonNode rule : getOrMissing(api.page("/rules/branches/" + RestApi.encodeBranch(branch), 1))) {
            String type = rule.path("type").asText();
            long id = rule.path("ruleset_id").asLong();
            if (!HARMLESS.contains(type)) {
                JsonNode ruleset = rulesets.containsKey(id) ? rulesets.get(id) : getOrMissing("/rulesets/" + id);
                rulesets.put(id, ruleset);
                rules.add(new Rule(
                        type,
                        rule.path("parameters"),
                        ruleset.path("name").asText(Long.toString(id)),
                        ruleset.path("current_user_can_bypass").asText()));
            }
        }
        return rules;
    }

    private JsonNode getOrMissing(String path) throws RunFailure {
        return api.getIfVisible(path).orElseGet(MissingNode::getInstance);
    }

    private static @Nullable String first(List<Rule> rules, Predicate<Rule> wanted) {
        return rules.stream().filter(wanted).map(Rule::rulesetName).findFirst().orElse(null);
    }

    private static boolean acceptsName(Rule rule, String branch) {
        return isPlainNameRule(rule) && !refusesName(rule, branch);
    }

    private static boolean refusesName(Rule rule, String branch) {
        String pattern = rule.parameters().path("pattern").asText();
        boolean matches = switch (rule.parameters().path("operator").asText()) {
            case "starts_with" -> branch.startsWith(pattern);
            case "ends_with" -> branch.endsWith(pattern);
            default -> branch.contains(pattern);
        };
        return isPlainNameRule(rule)
                && matches == rule.parameters().path("negate").asBoolean();
    }

    /** A regular expression is left for GitHub to evaluate. */
    private static boolean isPlainNameRule(Rule rule) {
        return rule.type().equals("branch_name_pattern")
                && !rule.parameters().path("operator").asText().equals("regex");
    }
}
