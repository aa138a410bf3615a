package dev.postern.protocol.plan;

import java.nio.file.Path;

/** Where a run's volumes are mounted. The root is {@code /} in a pod, and a temporary folder in tests. */
public record PodPaths(Path root) {
    public static final PodPaths POD = new PodPaths(Path.of("/"));

    public static PodPaths ofThisProcess() {
        return new PodPaths(Path.of(System.getProperty("postern.root", "/")));
    }

    /** The agent image's own files: {@code runtime/} and {@code cli/}. */
    public Path installation() {
        return root.resolve("opt/postern");
    }

    public Path workspace() {
        return root.resolve("workspace");
    }

    /** The files that the Agent or its issue gives to the agent. */
    public Path inputs() {
        return workspace().resolve("inputs");
    }

    /** In init: a ConfigMap of the Agent's {@code files}. */
    public Path inputConfigMap(String name) {
        return posternRoot().resolve("inputs").resolve(name);
    }

    /** The parent of every mount below, so that a Station has only one path to avoid. */
    public Path posternRoot() {
        return root.resolve("postern");
    }

    /** A container's own files of the plan Secret. */
    public Path plans() {
        return posternRoot().resolve("plan");
    }

    public Path plan() {
        return plans().resolve("plan.json");
    }

    /** The prompt is a separate file, because JSON escapes could take a long prompt past a Secret's size limit. */
    public Path prompt() {
        return plans().resolve("prompt");
    }

    /** The agent CLI's read-only settings. */
    public Path rules() {
        return plans().resolve("rules.json");
    }

    /** In init and the courier, if the recipe has sinks. */
    public Path sinks() {
        return plans().resolve("sinks.json");
    }

    /** In init and the courier: the volume of each file sink. */
    public Path sinkVolume(int index) {
        return posternRoot().resolve("sinks/" + index);
    }

    /** Keys of {@code agent-secrets}, for init, the gateway and the courier. */
    public Path secrets() {
        return posternRoot().resolve("secrets");
    }

    /** Written by init and read-only for the agent and the verifier: init's result, and a copy of the installation. */
    public Path stage() {
        return posternRoot().resolve("stage");
    }

    public Path initResult() {
        return stage().resolve("init-result.json");
    }

    public Path outbox() {
        return posternRoot().resolve("outbox");
    }

    /** Each bundle is named for the commit in which it ends. */
    public Path bundle(String tip) {
        return outbox().resolve(tip + ".bundle");
    }

    /** In the courier: an earlier run's kept work. */
    public Path kept() {
        return posternRoot().resolve("kept");
    }

    /** In the courier: the run's secrets, one folder for each Secret. They are mounted only so that it can refuse their values. */
    public Path scannedSecrets() {
        return posternRoot().resolve("scanned");
    }

    /** Written by init for the courier; the agent container does not mount it. */
    public Path courier() {
        return posternRoot().resolve("courier");
    }

    public Path baseRepository() {
        return courier().resolve("base.git");
    }

    /** An earlier run's kept work, if that comes from the archive. */
    public Path downloadedWork() {
        return courier().resolve("kept.bundle");
    }

    public Path checkout() {
        return courier().resolve("checkout.json");
    }

    /** In init: the volume that the verifier has as its workspace. */
    public Path verifierWorkspace() {
        return posternRoot().resolve("verifier");
    }

    /** In the agent's container: a ConfigMap of the recipe's {@code skills}. */
    public Path skills(String configMap) {
        return posternRoot().resolve("skills").resolve(configMap);
    }

    public Path terminationMessage() {
        return root.resolve("dev/termination-log");
    }
}
