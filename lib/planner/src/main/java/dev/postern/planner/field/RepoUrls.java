package dev.postern.planner.field;

import dev.postern.crds.Reason;
import dev.postern.forge.CloneUrls;
import dev.postern.forge.registry.ForgeKinds;
import dev.postern.planner.problem.Rejection;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a repository's address, as people paste it, into its clone URL. */
public final class RepoUrls {
    /** The pages of a repository, on GitHub, Gitea and GitLab. */
    private static final Pattern PAGE = Pattern.compile(
            "-|tree|blob|src|raw|pulls?|issues|commits?|compare|branches|tags|releases|actions|wiki|settings");

    private RepoUrls() {}

    /** @param apiUrl the recipe's, which shows below which path the forge is served */
    public static URI parse(String field, String subject, String pasted, @Nullable URI apiUrl) throws Rejection {
        String text = pasted.strip();
        String address = ForgeKinds.expandShorthand(text)
                .map(URI::toString)
                .or(() -> CloneUrls.fromSsh(text))
                .orElseGet(() -> text.matches("[\\w-]+(\\.[\\w-]+)+/[^/]+/.+") ? "https://" + text : text);
        // A browser adds these for a tab or a heading of the repository's front page.
        URI url = Addresses.base(
                field,
                subject,
                address.replaceFirst("(\\?tab=[^#]*)?(#[\\w-]*)?$", "")
                        .replaceFirst("^https://www\\.github\\.com/", "https://github.com/"));
        Optional<String> repository = repositoryOfPage(url, apiUrl);
        if (repository.isPresent()) {
            throw new Rejection(
                    Reason.INVALID_URL,
                    field,
                    subject + " is a page of the repository: write " + repository.get()
                            + ", and put a branch or a commit into ref");
        }
        return url;
    }

    /** A page's address can name a branch or a folder, so it is not taken for the repository's. */
    private static Optional<String> repositoryOfPage(URI url, @Nullable URI apiUrl) {
        List<String> segments = List.of(url.getRawPath().split("/"));
        String forgePath = apiUrl == null ? "" : apiUrl.getRawPath().replaceFirst("/api/v\\d$", "");
        int page = (url.getRawPath().startsWith(forgePath + "/") ? forgePath.split("/").length : 1) + 2;
        boolean isPage = segments.size() > page
                && (ForgeKinds.hostedApiUrl(url).isPresent()
                        || (PAGE.matcher(segments.get(page)).matches()
                                && !url.getRawPath().endsWith(".git")
                                && (apiUrl != null || segments.size() > page + 1)));
        return Optional.of(segments)
                .filter(_ -> isPage)
                .map(all -> url.resolve(String.join("/", all.subList(0, page))).toString());
    }
}
