package dev.postern.supervisor.guidance;

import dev.postern.agents.spi.Guidance;
import dev.postern.common.RunFailure;
import dev.postern.protocol.plan.SkillSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** Reads the guidance of a clone and of the recipe. */
public final class RepositoryGuidance {
    private RepositoryGuidance() {}

    /**
     * @param skills the recipe's own, which take precedence over the repository's
     * @throws RunFailure if one of these sources is unusable. An unusable file of the repository is skipped.
     */
    public static Guidance read(Path clone, List<SkillSource> skills) throws RunFailure, IOException {
        ConfinedFolder repository = new ConfinedFolder(clone.toRealPath());
        List<Path> folders = GuidanceFolders.find(repository);
        List<Guidance.Skill> found = new ArrayList<>();
        for (SkillSource source : skills) {
            found.addAll(RecipeSkills.read(source));
        }
        found.addAll(SkillFiles.inRepository(repository, folders));
        return new Guidance(
                InstructionWriter.write(repository, InstructionFile.find(repository, folders)),
                firstOfEachName(found),
                InstructionFile.outsideLinks(repository, folders));
    }

    private static List<Guidance.Skill> firstOfEachName(List<Guidance.Skill> skills) {
        SequencedMap<String, Guidance.Skill> byName = new LinkedHashMap<>();
        skills.forEach(skill -> byName.putIfAbsent(skill.name(), skill));
        return List.copyOf(byName.sequencedValues());
    }
}
