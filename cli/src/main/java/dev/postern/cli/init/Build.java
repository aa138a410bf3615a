package dev.postern.cli.init;

import dev.postern.planner.run.StationVolumes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/**
 * How to build and test a project in a run's pod.
 *
 * @param env the variables that move the tools' caches out of the image, which is read-only
 * @param checks the command of each check, by its name
 * @param hosts the hosts that the build files name. They rarely name a tool's default registry.
 */
record Build(
        String image,
        Map<String, String> env,
        List<String> setup,
        SequencedMap<String, String> checks,
        List<String> hosts) {
    static final String TEST = "test";

    /** Adds the programs that the setup installs to those of an official image. */
    static final Map<String, String> PATH_WITH_OWN_PROGRAMS = Map.of(
            "PATH", StationVolumes.HOME + "/.local/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin");

    /** Returns the checks of a project that has only tests. */
    static SequencedMap<String, String> test(String command) {
        return new LinkedHashMap<>(Map.of(TEST, command));
    }
}
