package dev.postern.crds;

import static java.util.stream.Collectors.joining;

import dev.postern.crds.agent.AgentSpec;
import io.fabric8.kubernetes.api.model.apiextensions.v1.JSONSchemaProps;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRule;
import io.fabric8.kubernetes.api.model.apiextensions.v1.ValidationRuleBuilder;
import java.lang.reflect.RecordComponent;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Writes the CEL rule that keeps an Agent's spec from changing. It covers every field that is not listed as mutable. */
final class ImmutabilityRule {
    private ImmutabilityRule() {}

    static ValidationRule of(JSONSchemaProps spec) {
        String rule = Stream.of(AgentSpec.class.getRecordComponents())
                .map(RecordComponent::getName)
                .filter(field -> !AgentSpec.MUTABLE_FIELDS.contains(field))
                .map(field -> unchanged(field, spec))
                .collect(joining(" && "));
        return new ValidationRuleBuilder()
                .withRule(rule)
                .withMessage(
                        "spec is immutable, except for " + String.join(" and ", new TreeSet<>(AgentSpec.MUTABLE_FIELDS))
                                + ". Create a new Agent instead.")
                .build();
    }

    private static String unchanged(String field, JSONSchemaProps spec) {
        if (spec.getRequired().contains(field)) {
            return "self.%1$s == oldSelf.%1$s".formatted(field);
        }
        // An absent boolean means false, and clients differ in whether they write it.
        return spec.getProperties().get(field).getType().equals("boolean")
                ? "(has(self.%1$s) && self.%1$s) == (has(oldSelf.%1$s) && oldSelf.%1$s)".formatted(field)
                : "(has(self.%1$s) ? has(oldSelf.%1$s) && self.%1$s == oldSelf.%1$s : !has(oldSelf.%1$s))"
                        .formatted(field);
    }
}
