package dev.postern.kit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.testcontainers.k3s.K3sContainer;
import org.testcontainers.utility.DockerImageName;

/**
 * Starts k3s in Docker, and writes its kubeconfig and its container's id to a folder. The cluster runs until this
 * process is killed.
 */
public final class K3sCluster {
    private K3sCluster() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try (K3sContainer k3s = new K3sContainer(DockerImageName.parse("rancher/k3s:v" + args[1] + "-k3s1"))) {
            k3s.start();
            Path kubeconfig = Files.createFile(
                    Path.of(args[0], "kubeconfig"),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            Files.writeString(kubeconfig, k3s.getKubeConfigYaml());
            Files.writeString(Path.of(args[0], "container"), k3s.getContainerId());
            Thread.currentThread().join();
        }
    }
}
