package dev.postern.supervisor.guidance;

import dev.postern.agents.spi.Guidance;
import dev.postern.common.RunFailure;
import dev.postern.common.text.Text;
import dev.postern.protocol.plan.SkillSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads one entry of the recipe's {@code skills}, which is a skill or a folder of skills. */
final class RecipeSkills {
    /** The kubelet links each key of a mounted ConfigMap through this entry. */
    private static final String CONFIG_MAP_DATA = "..data";

    private RecipeSkills() {}

    static List<Guidance.Skill> read(SkillSource source) throws RunFailure, IOException {
        Path root = Path.of(source.root());
        if (!Files.isDirectory(root)) {
            throw noSkill(source);
        }
        ConfinedFolder confined = new ConfinedFolder(root.toRealPath());
        Path folder = confined.root().resolve(source.path());
        List<Path> files = skillFilesIn(confined, folder);
        Optional<Path> escaping = Stream.concat(Stream.of(folder), files.stream())
                .filter(confined::leadsOutside)
                .findFirst();
        if (escaping.isPresent()) {
            throw new RunFailure("the skills of " + source.description() + " cannot be read, because "
                    + confined.nameOf(escaping.get())
                    + " leads out of that source or into .git: correct the path, or replace the link with a copy");
        }
        if (files.size() > SkillFiles.MAX_SKILLS) {
            throw new RunFailure(source.description() + " is " + Text.pastLimit(SkillFiles.MAX_SKILLS, "skills")
                    + ": name only the skills that the recipe needs");
        }
        List<Guidance.Skill> skills = files.stream()
                .flatMap(file -> SkillFiles.read(confined, file).stream())
                .map(skill -> withoutLink(confined, skill))
                .toList();
        if (skills.isEmpty()) {
            throw files.isEmpty() ? noSkill(source) : noUsableSkill(source);
        }
        return skills;
    }

    private static List<Path> skillFilesIn(ConfinedFolder source, Path folder) {
        if (Files.exists(folder.resolve(SkillFiles.FILE_NAME))) {
            return List.of(folder.resolve(SkillFiles.FILE_NAME));
        }
        return source.list(folder).stream()
                .map(entry -> isConfigMap(folder) && entry.toString().endsWith(".md")
                        ? entry
                        : entry.resolve(SkillFiles.FILE_NAME))
                .filter(Files::exists)
                .toList();
    }

    /** Gemini CLI refuses to read a link outside its project. A ConfigMap's real paths change whenever it is edited. */
    private static Guidance.Skill withoutLink(ConfinedFolder source, Guidance.Skill skill) {
        Path file = isConfigMap(skill.folder())
                ? skill.folder().resolve(CONFIG_MAP_DATA).resolve(skill.folder().relativize(skill.file()))
                : source.resolve(skill.file()).orElse(skill.file());
        return new Guidance.Skill(skill.name(), skill.description(), file, skill.body());
    }

    private static boolean isConfigMap(Path folder) {
        return Files.isSymbolicLink(folder.resolve(CONFIG_MAP_DATA));
    }

    private static RunFailure noSkill(SkillSource source) {
        return new RunFailure(
                source.description()
                        + " is missing or holds no skill: give it a SKILL.md, subfolders that each have one, or in a ConfigMap a key NAME.md for each skill");
    }

    private static RunFailure noUsableSkill(SkillSource source) {
        return new RunFailure(source.description()
                + " holds no usable skill: give each a name of letters, digits and hyphens, a text of at most "
                + (ConfinedFolder.MAX_FILE_BYTES >> 10) + " KiB, and no disable-model-invocation");
    }
}
