package dev.postern.forge.auth;

import dev.postern.protocol.remote.RepoName;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a minted token must be able to do. A static token or a broker's has whatever its owner gave it.
 *
 * @param optional what the token can do as well, as far as its app may
 * @param fork a second repository that the token covers if it can, which is only if both have the same owner
 */
public record TokenPermissions(
        Set<Operation> operations,
        Set<Operation> optional,
        @Nullable RepoName fork) {
    public enum Operation {
        READ_CODE,
        PUSH,
        PUSH_WORKFLOWS,
        READ_PULL_REQUESTS,
        WRITE_PULL_REQUESTS,
        READ_ISSUES,
        WRITE_ISSUES,
        WRITE_STATUSES,
        READ_CHECKS,
        READ_TEAMS
    }

    public static final TokenPermissions READ = of(Operation.READ_CODE);
    public static final TokenPermissions PUSH = of(Operation.PUSH);
    public static final TokenPermissions PUSH_WORKFLOWS = of(Operation.PUSH_WORKFLOWS);
    public static final TokenPermissions READ_PULL_REQUESTS = of(Operation.READ_PULL_REQUESTS);
    public static final TokenPermissions WRITE_PULL_REQUESTS = READ.and(of(Operation.WRITE_PULL_REQUESTS));
    public static final TokenPermissions READ_ISSUES = READ_PULL_REQUESTS.and(of(Operation.READ_ISSUES));
    public static final TokenPermissions WRITE_ISSUES = of(Operation.WRITE_ISSUES);
    public static final TokenPermissions WRITE_STATUSES = of(Operation.WRITE_STATUSES);
    public static final TokenPermissions READ_CHECKS = READ_PULL_REQUESTS.and(of(Operation.READ_CHECKS));
    public static final TokenPermissions READ_TEAMS = of(Operation.READ_TEAMS);

    public TokenPermissions {
        operations = Set.copyOf(operations);
        optional = Set.copyOf(optional);
    }

    private static TokenPermissions of(Operation operation) {
        return new TokenPermissions(Set.of(operation), Set.of(), null);
    }

    public TokenPermissions and(TokenPermissions other) {
        return new TokenPermissions(union(operations, other.operations), union(optional, other.optional), fork);
    }

    public TokenPermissions andIfGranted(TokenPermissions other) {
        return new TokenPermissions(operations, union(optional, other.operations), fork);
    }

    public TokenPermissions alsoForFork(RepoName name) {
        return new TokenPermissions(operations, optional, name);
    }

    private static Set<Operation> union(Set<Operation> one, Set<Operation> other) {
        return Stream.concat(one.stream(), other.stream()).collect(Collectors.toSet());
    }
}
