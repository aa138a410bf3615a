package dev.postern.planner.field;

import dev.postern.crds.Reason;
import dev.postern.forge.CloneUrls;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.problem.Rejection;
import java.net.URI;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a repository's address, as people paste it, into its clone URL. */
public final class RepoUrls {
    /** What follows a repository's path in the address of one of its pages, and is unlikely to be a part of that path. */
    private static final Pattern PAGE = Pattern.compile(
            "(?<repository>/[^/]+/.+?)/(-|tree|blob|(src|raw)/(branch|tag|commit)|(pulls?|issues)(?=/\\d+(/|$)))/.+");

    private RepoUrls() {}

    /** @param apiUrl the recipe's, which shows how the forge is served */
    public static URI parse(String field, String subject, String pasted, @Nullable URI apiUrl) throws Rejection {
        Optional<URI> forge = Optional.ofNullable(apiUrl).flatMap(RepoUrls::forgeOf);
        URI url = Addresses.base(field, subject, asHttp(pasted, forge));
        if (CloneUrls.fromSsh(pasted.strip()).isPresent()
                && !url.toString().matches("[^/]+//[^/]*[.:].*")
                && forge.isEmpty()) {
            throw new Rejection(
                    Reason.INVALID_URL,
                    field,
                    subject + " names an alias from your SSH settings: write the repository's HTTPS URL");
        }
        Optional<String> ownersPath = ownersPath(url, forge);
        if (ownersPath.isPresent() && !url.getRawPath().matches(Pattern.quote(ownersPath.get()) + "/[^/]+/.+")) {
            throw new Rejection(
                    Reason.INVALID_URL, field, subject + " names no repository: it must end in /OWNER/NAME");
        }
        Optional<String> repository = repositoryOfPage(url.getRawPath(), ownersPath);
        if (repository.isPresent()) {
            throw new Rejection(
                    Reason.INVALID_URL,
                    field,
                    subject + " is a page of the repository: write " + url.resolve(repository.get())
                            + ", and put a branch or a commit into ref");
        }
        return url;
    }

    /** Nothing has limited the text's length yet, so no expression here may backtrack. */
    private static String asHttp(String pasted, Optional<URI> forge) {
        String text =
                pasted.strip().replaceFirst("^(git|gh repo) clone +", "").replace("@ssh.github.com:", "@github.com:");
        String address = ForgeKinds.expandShorthand(text)
                .map(URI::toString)
                .or(() -> forge.flatMap(root -> CloneUrls.fromSsh(text, URI.create(root + "/owner/name"))))
                .or(() -> CloneUrls.fromSsh(text))
                .orElseGet(() -> text.matches("[\\w-]++(\\.[\\w-]++)++/[^/]++/.+") ? "https://" + text : text);
        // A browser adds these for a tab or a heading of the repository's front page.
        return address.replaceFirst("(\\?tab=[^?#]*+)?(#[\\w-]*+)?$", "")
                .replaceFirst("^https://www\\.github\\.com/", "https://github.com/");
    }

    /** Returns the root of a Gitea or a GitHub Enterprise Server. */
    private static Optional<URI> forgeOf(URI apiUrl) {
        return Optional.of(apiUrl.toString())
                .filter(url -> url.matches(".+/api/v[13]"))
                .map(url -> URI.create(url.replaceFirst("/api/v[13]$", "")));
    }

    /** Returns what comes before /OWNER/NAME, on a server that is known to have such paths. */
    private static Optional<String> ownersPath(URI url, Optional<URI> forge) {
        if (ForgeKinds.hostedApiUrl(url).isPresent()) {
            return Optional.of("");
        }
        return forge.filter(root -> url.toString().startsWith(root + "/")
                        && !url.getRawPath().endsWith(".git"))
                .map(URI::getRawPath);
    }

    /** A page's address can name a branch or a folder, so it is not taken for the repository's. */
    private static Optional<String> repositoryOfPage(String path, Optional<String> ownersPath) {
        Pattern page = ownersPath
                .map(before -> Pattern.compile("(?<repository>" + Pattern.quote(before) + "/[^/]+/[^/]+)/.+"))
                .orElse(PAGE);
        return Optional.of(page.matcher(path))
                .filter(match -> match.matches() && (ownersPath.isPresent() || !path.endsWith(".git")))
                .map(match -> match.group("repository"));
    }
}
