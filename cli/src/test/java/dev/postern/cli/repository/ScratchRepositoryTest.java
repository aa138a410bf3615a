package dev.postern.cli.repository;

import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.common.RunFailure;
import dev.postern.kit.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchRepositoryTest {

    @Test
    void theLogShowsWhatAMergeCommitItselfAdds(@TempDir Path folder) throws RunFailure, IOException {
        try (ScratchRepository repository = ScratchRepository.create()) {
            String tip = Command.sh(folder, """
        set -e
        git init -q -b main . && git config user.name a && git config user.email a@example.com
        git commit -q --allow-empty -m base && git branch side && git commit -q --allow-empty -m one
        git checkout -q side && git commit -q --allow-empty -m two && git merge -q --no-commit main > /dev/null 2>&1
        echo hidden > file && git add file && git commit -q -m merge
        git bundle create -q '%s' HEAD && git rev-parse HEAD
        """.formatted(repository.bundleFile()));
            repository.unbundle();

            List<String> lines = new ArrayList<>();
            repository.log(tip.strip(), List.of(), lines::add);

            assertThat(lines).containsSubsequence("    merge", "", "+hidden");
        }
    }
}
