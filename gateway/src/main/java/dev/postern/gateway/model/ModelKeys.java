package dev.postern.gateway.model;

import dev.postern.common.RunFailure;
import dev.postern.common.secrets.SecretReader;
import dev.postern.protocol.model.ModelCredentials;
import dev.postern.protocol.model.ModelPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;

/** The model's credentials. They are read again when the kubelet has swapped the folder's files, so that a key can be rotated during a run. */
public final class ModelKeys {
    private final ModelPlan plan;
    private final Map<String, String> stationVariables;
    private final Path secretsFolder;
    private ModelCredentials current;
    private FileTime readAt;

    /** Fails if a key is missing or malformed, so that the agent does not start. */
    public ModelKeys(ModelPlan plan, Map<String, String> stationVariables, Path secretsFolder)
            throws RunFailure, IOException {
        this.plan = plan;
        this.stationVariables = stationVariables;
        this.secretsFolder = secretsFolder;
        readAt = Files.getLastModifiedTime(secretsFolder);
        current = ModelCredentials.read(plan, stationVariables, SecretReader.mountedAt(secretsFolder));
    }

    synchronized ModelCredentials credentials() throws RunFailure, IOException {
        FileTime changed = Files.getLastModifiedTime(secretsFolder);
        if (!changed.equals(readAt)) {
            current = ModelCredentials.read(plan, stationVariables, SecretReader.mountedAt(secretsFolder));
            readAt = changed;
        }
        return current;
    }
}
