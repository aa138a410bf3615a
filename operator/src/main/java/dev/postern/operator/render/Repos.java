package dev.postern.operator.render;

import dev.postern.crds.Api;
import dev.postern.crds.Resources;
import dev.postern.protocol.CredentialSource;
import dev.postern.protocol.InitPlan;
import dev.postern.protocol.Origin;
import dev.postern.protocol.PodPaths;
import dev.postern.protocol.Remote;
import dev.postern.protocol.RepoName;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What init clones, and with which credential. */
final class Repos {
    static final String BROKER_CREDENTIAL = "git_credential";
    private static final String BROKER_URL = "git_credential_url";

    private Repos() {}

    static List<InitPlan.Clone> clones(Run run) throws Refusal {
        Optional<CredentialSource> broker = broker(run.spec().parameters());
        List<InitPlan.Clone> clones = new ArrayList<>();
        for (Resources.Repo repo : run.repos()) {
            URI url = url(repo);
            // The broker is asked by owner/name alone, so its answers are good for one server only.
            boolean onFirstServer = clones.isEmpty()
                    || Origin.of(url)
                            .equals(Origin.of(clones.getFirst().remote().url()));
            CredentialSource credential = broker.filter(_ -> onFirstServer)
                    .or(() -> Optional.ofNullable(repo.tokenSecret()).map(CredentialSource.Token::new))
                    .orElse(null);
            clones.add(new InitPlan.Clone(
                    new Remote(url, RepoName.of(url).orElse(null), credential),
                    path(repo, clones),
                    ref(repo),
                    repo.tokenSecret()));
        }
        return clones;
    }

    /** The message never quotes the text, in case it holds a password. */
    static URI httpUrl(String field, String text) throws Refusal {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw new Refusal("InvalidUrl", field + " is not a URL: " + e.getReason());
        }
        if (!Set.of("http", "https").contains(Origin.of(url).scheme()) || url.getHost() == null) {
            throw new Refusal("InvalidUrl", field + " must be an http or https URL");
        }
        if (url.getRawUserInfo() != null) {
            throw new Refusal(
                    "InvalidUrl", field + " must not hold a user name or password: keep tokens in " + Api.SECRET);
        }
        return url;
    }

    /** A URL to which paths are appended. */
    static URI baseUrl(String field, String text) throws Refusal {
        URI url = httpUrl(field, text.strip().replaceFirst("/+$", ""));
        if (url.getRawQuery() != null || url.getRawFragment() != null) {
            throw new Refusal("InvalidUrl", field + " must not have a query or a fragment");
        }
        return url;
    }

    private static URI url(Resources.Repo repo) throws Refusal {
        String text = RepoName.parse(repo.url().replaceFirst("\\.git$", ""))
                .map(name -> "https://github.com/" + name + ".git")
                .orElse(repo.url());
        return baseUrl("the url of repo " + repo.name(), text);
    }

    private static Optional<CredentialSource> broker(Map<String, String> parameters) throws Refusal {
        String credential = parameters.getOrDefault(BROKER_CREDENTIAL, "").strip();
        String url = parameters.getOrDefault(BROKER_URL, "").strip();
        if (credential.isEmpty() != url.isEmpty()) {
            throw new Refusal(
                    "IncompleteBroker", "a broker needs both parameters, " + BROKER_CREDENTIAL + " and " + BROKER_URL);
        }
        return url.isEmpty()
                ? Optional.empty()
                : Optional.of(new CredentialSource.Broker(httpUrl("the parameter " + BROKER_URL, url), credential));
    }

    private static @Nullable String ref(Resources.Repo repo) throws Refusal {
        Optional<String> ref = Run.given(repo.ref()).filter(name -> !name.equals("HEAD"));
        return ref.isEmpty()
                ? null
                : GitNames.checked("the ref", "InvalidRef", ref.get().replaceFirst("^refs/heads/", ""));
    }

    private static String path(Resources.Repo repo, List<InitPlan.Clone> earlier) throws Refusal {
        Path workspace = PodPaths.POD.workspace();
        String wanted = Run.given(repo.path()).orElse(repo.name());
        if (!wanted.matches("[ -~]+") || !workspace.resolve(wanted).normalize().startsWith(workspace)) {
            throw new Refusal(
                    "InvalidPath", "the path of repo " + repo.name() + " must be in ASCII and inside " + workspace);
        }
        Path path = workspace.resolve(wanted).normalize();
        for (InitPlan.Clone other : earlier) {
            Path taken = workspace.resolve(other.path());
            if (path.startsWith(taken) || taken.startsWith(path)) {
                throw new Refusal(
                        "InvalidPath", "repo " + repo.name() + " at " + path + " overlaps the repo at " + taken);
            }
        }
        return workspace.relativize(path).toString();
    }
}
