package dev.postern.archive.console.view;

import dev.postern.archive.console.access.Viewer;
import org.jspecify.annotations.Nullable;

/**
 * What every page has around its content.
 *
 * @param viewer null if nobody is signed in
 * @param notice the result of the viewer's last action; empty if there is none
 * @param error why the viewer's last action failed; empty if it did not
 */
public record Page(
        String title, Address address, @Nullable Viewer viewer, String notice, String error, LiveRegions live) {

    public @Nullable String currentIf(String path) {
        return address.path().startsWith(path) || (address.path().equals("/") && path.equals("/runs")) ? "page" : null;
    }
}
