package dev.postern.forge.auth;

import java.util.EnumSet;
import java.util.Set;

/** What a minted token must be able to do. A static token or a broker's has whatever its owner gave it. */
public record TokenPermissions(Set<Operation> operations) {
    public enum Operation {
        READ_CODE,
        PUSH,
        PUSH_WORKFLOWS,
        READ_PULL_REQUESTS,
        WRITE_PULL_REQUESTS,
        WRITE_ISSUES,
        READ_CHECKS
    }

    public static final TokenPermissions READ = of(Operation.READ_CODE);
    public static final TokenPermissions PUSH = of(Operation.PUSH);
    public static final TokenPermissions PUSH_WORKFLOWS = of(Operation.PUSH_WORKFLOWS);
    public static final TokenPermissions READ_PULL_REQUESTS = of(Operation.READ_PULL_REQUESTS);
    public static final TokenPermissions WRITE_PULL_REQUESTS = READ.and(of(Operation.WRITE_PULL_REQUESTS));
    public static final TokenPermissions WRITE_ISSUES = of(Operation.WRITE_ISSUES);
    public static final TokenPermissions READ_CHECKS = READ_PULL_REQUESTS.and(of(Operation.READ_CHECKS));

    public TokenPermissions {
        operations = Set.copyOf(operations);
    }

    private static TokenPermissions of(Operation operation) {
        return new TokenPermissions(Set.of(operation));
    }

    public TokenPermissions and(TokenPermissions other) {
        Set<Operation> both = EnumSet.noneOf(Operation.class);
        both.addAll(operations);
        both.addAll(other.operations);
        return new TokenPermissions(both);
    }
}
