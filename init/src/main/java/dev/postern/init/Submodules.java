package dev.postern.init;

import dev.postern.common.RunFailure;
import dev.postern.forge.CloneUrls;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks out a clone's submodules, and theirs. Init has no SSH key, so it reaches an SSH address over HTTPS. */
final class Submodules {
    private Submodules() {}

    /** @param parent the address of the outermost repository */
    static void checkOut(NativeGit git, URI parent) throws RunFailure {
        git.run("submodule", "--quiet", "init");
        Map<String, String> urls = git.settings("^submodule\\..*\\.url$");
        if (urls.isEmpty()) {
            return;
        }
        for (Map.Entry<String, String> url : urls.entrySet()) {
            Optional<String> overHttp = CloneUrls.fromSsh(url.getValue(), parent);
            if (overHttp.isPresent()) {
                git.run("config", "--", url.getKey(), overHttp.get());
            }
        }
        update(git);
        for (Path folder : folders(git)) {
            checkOut(git.in(folder), parent);
        }
    }

    /** Returns the folders of the submodules that are checked out, but not those of theirs. */
    static List<Path> folders(NativeGit git) throws RunFailure {
        return git.run(List.of("submodule", "--quiet", "foreach", "pwd"))
                .lines()
                .map(Path::of)
                .toList();
    }

    private static void update(NativeGit git) throws RunFailure {
        try {
            // This is forced, because an interrupted attempt may have left a submodule cloned but not checked out.
            git.run("submodule", "--quiet", "update", "--force");
        } catch (RunFailure e) {
            throw NativeGit.isAccessError(e.explanation())
                    ? new RunFailure(
                            "a submodule could not be cloned; if it is private, add it to the recipe's resources.repos with a credential: "
                                    + e.explanation())
                    : e;
        }
    }
}
