package dev.postern.cli.init;

import com.fasterxml.jackson.databind.JsonNode;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.regex.Pattern;

/** Suggests the build of a project that has a {@code package.json}, with npm, pnpm or Yarn. */
final class NodeBuild {
    private static final int DEFAULT_VERSION = 24;

    /** The scripts that become checks, in the order in which they run. */
    private static final List<String> SCRIPTS = List.of("lint", "typecheck", "build", Build.TEST);

    /** {@code npm init} writes this into a test script that always fails. */
    private static final String PLACEHOLDER_TEST = "no test specified";

    /** Corepack runs the version of pnpm or Yarn that the project names, and is not in every Node image. */
    private static final String INSTALL_COREPACK = "npm install --global --prefix ~/.local corepack";

    private NodeBuild() {}

    static Build of(BuildFiles files) throws RunFailure {
        JsonNode manifest = Json.parseObject(files.text("package.json"));
        if (!manifest.isObject()) {
            throw new RunFailure("package.json is not a JSON object");
        }
        String manager = managerOf(manifest, files);
        SequencedMap<String, String> checks = new LinkedHashMap<>();
        for (String name : SCRIPTS) {
            JsonNode script = manifest.path("scripts").path(name);
            if (script.isTextual() && !script.asText().contains(PLACEHOLDER_TEST)) {
                checks.put(name, manager + " run " + name);
            }
        }
        return new Build(
                "node:" + versionOf(manifest, files),
                manager.equals("npm") ? Map.of() : Build.PATH_WITH_OWN_PROGRAMS,
                setup(manager, files),
                checks,
                files.hostsAfter(
                        "(?:\"resolved\": ?\"|^ {2}resolved \"|tarball: |^(?:@[\\w.-]+:)?registry\\h*=\\h*\"?|npmRegistryServer: \"?)",
                        ".npmrc",
                        ".yarnrc.yml",
                        "package-lock.json",
                        "npm-shrinkwrap.json",
                        "yarn.lock",
                        "pnpm-lock.yaml"));
    }

    private static String managerOf(JsonNode manifest, BuildFiles files) {
        String declared = manifest.path("packageManager").asText().replaceFirst("@.*", "");
        if (List.of("npm", "pnpm", "yarn").contains(declared)) {
            return declared;
        }
        if (files.has("pnpm-lock.yaml")) {
            return "pnpm";
        }
        return files.has("yarn.lock") ? "yarn" : "npm";
    }

    private static List<String> setup(String manager, BuildFiles files) {
        if (!manager.equals("npm")) {
            return List.of(INSTALL_COREPACK, manager + " install");
        }
        return List.of(
                files.firstOf("package-lock.json", "npm-shrinkwrap.json").isPresent()
                        ? "npm ci"
                        : "npm install --no-package-lock");
    }

    /** A range of versions that is open at the top gets the default. */
    private static String versionOf(JsonNode manifest, BuildFiles files) throws RunFailure {
        return files.findFirst("^\\h*v?(\\d{1,3})\\b", ".nvmrc", ".node-version")
                .or(() -> Pattern.compile("^[\\^~]?(\\d{1,3})(\\.[\\dx]+){0,2}$")
                        .matcher(manifest.at("/engines/node").asText())
                        .results()
                        .map(version -> version.group(1))
                        .findFirst())
                .orElse(String.valueOf(DEFAULT_VERSION));
    }
}
