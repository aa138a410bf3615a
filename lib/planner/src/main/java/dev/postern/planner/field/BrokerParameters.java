package dev.postern.planner.field;

import dev.postern.crds.Reason;
import dev.postern.planner.problem.Rejection;
import dev.postern.protocol.remote.CredentialSource;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The two parameters by which an Agent names a credential broker. They never fill a placeholder. */
public final class BrokerParameters {
    public static final String CREDENTIAL = "git_credential";
    public static final String URL = "git_credential_url";

    private BrokerParameters() {}

    public static boolean includes(String parameter) {
        return parameter.startsWith(CREDENTIAL);
    }

    /** A broker's credential belongs to its own run, so a later run inherits only the other parameters. */
    public static Map<String, String> removedFrom(Map<String, String> parameters) {
        Map<String, String> others = new HashMap<>(parameters);
        others.keySet().removeIf(BrokerParameters::includes);
        return others;
    }

    /** Returns empty if the parameters name no broker. */
    public static Optional<CredentialSource> parse(Map<String, String> parameters) throws Rejection {
        String credential = parameters.getOrDefault(CREDENTIAL, "").strip();
        String url = parameters.getOrDefault(URL, "").strip();
        if (credential.isEmpty() != url.isEmpty()) {
            throw new Rejection(
                    Reason.INCOMPLETE_BROKER,
                    "parameters",
                    "a broker needs both parameters, " + CREDENTIAL + " and " + URL + ": add "
                            + (url.isEmpty() ? URL : CREDENTIAL));
        }
        return url.isEmpty()
                ? Optional.empty()
                : Optional.of(new CredentialSource.Broker(
                        Addresses.http("parameters." + URL, "the parameter " + URL, url), credential));
    }
}
