package dev.postern.init;

import java.io.IOException;
import java.nio.file.Path;

abstract class InitFixture extends ForgeFixture<RunFolders> {
    @Override
    protected RunFolders createRun(Path root) throws IOException {
        return new RunFolders(root, github);
    }
}
