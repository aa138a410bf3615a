package dev.postern.git;

import java.io.IOException;
import java.nio.file.Path;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.ConfigConstants;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.storage.file.FileBasedConfig;
import org.eclipse.jgit.storage.file.FileRepositoryBuilder;
import org.eclipse.jgit.storage.file.WindowCacheConfig;
import org.eclipse.jgit.util.FS;
import org.eclipse.jgit.util.SystemReader;
import org.jspecify.annotations.Nullable;

/**
 * Opens repositories so that only their own configuration applies, and never that of the system, the user or the
 * environment.
 */
public final class Repositories {
    static {
        SystemReader.setInstance(new IsolatedSystemReader(SystemReader.getInstance()));
        WindowCacheConfig cache = new WindowCacheConfig();
        cache.setStreamFileThreshold(WorkLimits.IN_MEMORY_BYTES + 1);
        cache.setExposeStatsViaJmx(false);
        cache.install();
    }

    private Repositories() {}

    public static Repository openBare(Path directory) throws IOException {
        return at(directory).setBare().build();
    }

    /** @param commonDirectory where the objects and the branches are, which differs for a linked working tree */
    public static Repository open(Path gitDirectory, Path commonDirectory) throws IOException {
        return at(gitDirectory)
                .setGitCommonDir(commonDirectory.toFile())
                .setBare()
                .build();
    }

    /** Sets every folder explicitly, so that no {@code commondir} file or setting can point elsewhere. */
    private static FileRepositoryBuilder at(Path gitDirectory) {
        return new FileRepositoryBuilder()
                .setGitDir(gitDirectory.toFile())
                .setGitCommonDir(gitDirectory.toFile())
                .setMustExist(true);
    }

    private static final class IsolatedSystemReader extends SystemReader.Delegate {
        IsolatedSystemReader(SystemReader delegate) {
            super(delegate);
        }

        @Override
        public @Nullable String getenv(String variable) {
            return null;
        }

        @Override
        public String getHostname() {
            return "localhost";
        }

        @Override
        public FileBasedConfig openSystemConfig(@Nullable Config parent, FS fs) {
            return new EmptyConfig(parent, fs);
        }

        @Override
        public FileBasedConfig openUserConfig(@Nullable Config parent, FS fs) {
            return new EmptyConfig(parent, fs);
        }

        @Override
        public FileBasedConfig openJGitConfig(@Nullable Config parent, FS fs) {
            return new EmptyConfig(parent, fs);
        }
    }

    private static final class EmptyConfig extends FileBasedConfig {
        EmptyConfig(@Nullable Config parent, FS fs) {
            super(parent, null, fs);
        }

        /**
         * Without this setting, JGit spends three seconds writing files to measure the file system's timestamp
         * resolution. The value is JGit's own safe fallback.
         */
        @Override
        public @Nullable String getString(String section, @Nullable String subsection, String name) {
            return name.equals(ConfigConstants.CONFIG_KEY_TIMESTAMP_RESOLUTION) ? "2 seconds" : null;
        }

        @Override
        public void load() {}

        @Override
        public void save() {}

        @Override
        public boolean isOutdated() {
            return false;
        }
    }
}
