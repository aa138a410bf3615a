package dev.postern.planner.plan;

import dev.postern.common.net.Origin;
import dev.postern.crds.DeliverySpec;
import dev.postern.crds.Reason;
import dev.postern.crds.Resources;
import dev.postern.forge.ForgeKind;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.problem.Refusal;
import dev.postern.planner.resolve.RunRequest;
import dev.postern.planner.validate.Addresses;
import dev.postern.planner.validate.GitNames;
import dev.postern.protocol.plan.CredentialSource;
import dev.postern.protocol.plan.InitPlan;
import dev.postern.protocol.plan.PodPaths;
import dev.postern.protocol.plan.Remote;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What init clones, and with which credential. */
public final class RepoPlans {
    public static final String BROKER_CREDENTIAL = "git_credential";
    public static final String BROKER_URL = "git_credential_url";
    private static final String FIELD = "resources.repos";

    private RepoPlans() {}

    public static List<InitPlan.Clone> clones(RunRequest run) throws Refusal {
        Optional<CredentialSource> broker = broker(run.spec().parameters());
        List<InitPlan.Clone> clones = new ArrayList<>();
        for (Resources.Repo repo : run.repos()) {
            URI url = url(repo);
            // The broker is asked by owner/name alone, so its answers are good for one server only.
            boolean onFirstServer = clones.isEmpty()
                    || Origin.of(url)
                            .equals(Origin.of(clones.getFirst().remote().url()));
            URI apiUrl = apiUrl(run, url, onFirstServer);
            ForgeKind kind = ForgeKinds.byApiUrl(apiUrl);
            CredentialSource credential =
                    broker.isPresent() && onFirstServer ? broker.get() : ownCredential(repo, kind, apiUrl);
            clones.add(new InitPlan.Clone(
                    new Remote(url, kind.repoOf(url, apiUrl).orElse(null), credential),
                    path(repo, clones),
                    ref(repo),
                    repo.depth(),
                    repo.submodules(),
                    repo.tokenSecret()));
        }
        return clones;
    }

    /** The recipe's {@code apiUrl} describes only the server of the first repository. */
    private static URI apiUrl(RunRequest run, URI cloneUrl, boolean onFirstServer) throws Refusal {
        DeliverySpec delivery = run.recipe().delivery();
        Optional<URI> named =
                delivery != null && onFirstServer ? Addresses.api(delivery.pullRequest()) : Optional.empty();
        return named.orElseGet(() -> ForgeKinds.assumedApiUrl(cloneUrl));
    }

    private static @Nullable CredentialSource ownCredential(Resources.Repo repo, ForgeKind kind, URI apiUrl)
            throws Refusal {
        Resources.GitHubAppRef app = repo.githubApp();
        if (app == null) {
            return repo.tokenSecret() == null ? null : new CredentialSource.Token(repo.tokenSecret());
        }
        if (kind.apps().isEmpty()) {
            throw new Refusal(
                    Reason.NO_CREDENTIAL,
                    FIELD,
                    "github_app works only on GitHub, and apiUrl names a " + kind.displayName() + ": use token_secret");
        }
        return new CredentialSource.App(String.valueOf(app.id().getValue()), app.keySecret(), kind.id(), apiUrl);
    }

    private static URI url(Resources.Repo repo) throws Refusal {
        String text = ForgeKinds.expandShorthand(repo.url()).map(URI::toString).orElse(repo.url());
        return Addresses.base(FIELD, "the url of repo " + repo.name(), text);
    }

    static Optional<CredentialSource> broker(Map<String, String> parameters) throws Refusal {
        String credential = parameters.getOrDefault(BROKER_CREDENTIAL, "").strip();
        String url = parameters.getOrDefault(BROKER_URL, "").strip();
        if (credential.isEmpty() != url.isEmpty()) {
            throw new Refusal(
                    Reason.INCOMPLETE_BROKER,
                    "parameters",
                    "a broker needs both parameters, " + BROKER_CREDENTIAL + " and " + BROKER_URL);
        }
        return url.isEmpty()
                ? Optional.empty()
                : Optional.of(new CredentialSource.Broker(
                        Addresses.http("parameters", "the parameter " + BROKER_URL, url), credential));
    }

    private static @Nullable String ref(Resources.Repo repo) throws Refusal {
        Optional<String> ref = RunRequest.given(repo.ref()).filter(name -> !name.equals("HEAD"));
        return ref.isEmpty()
                ? null
                : GitNames.checked(
                        FIELD, "the ref", Reason.INVALID_REF, ref.get().replaceFirst("^refs/heads/", ""));
    }

    private static String path(Resources.Repo repo, List<InitPlan.Clone> earlier) throws Refusal {
        Path workspace = PodPaths.POD.workspace();
        String wanted = RunRequest.given(repo.path()).orElse(repo.name());
        if (!wanted.matches("[ -~]+") || !workspace.resolve(wanted).normalize().startsWith(workspace)) {
            throw new Refusal(
                    Reason.INVALID_PATH,
                    FIELD,
                    "the path of repo " + repo.name() + " must be in ASCII and inside " + workspace);
        }
        Path path = workspace.resolve(wanted).normalize();
        for (InitPlan.Clone other : earlier) {
            Path taken = workspace.resolve(other.path());
            if (path.startsWith(taken) || taken.startsWith(path)) {
                throw new Refusal(
                        Reason.INVALID_PATH,
                        FIELD,
                        "repo " + repo.name() + " at " + path + " overlaps the repo at " + taken);
            }
        }
        return workspace.relativize(path).toString();
    }
}
