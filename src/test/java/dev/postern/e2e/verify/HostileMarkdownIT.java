package dev.postern.e2e.verify;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.postern.e2e.fixtures.GiteaRepo;
import dev.postern.forge.DescriptionSection;
import dev.postern.forge.markdown.SafeMarkdown;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Feeds seeded mixtures of hostile Markdown through Postern's writer, and then through Gitea's own renderer. */
class HostileMarkdownIT {
    private static final int SAMPLES = Integer.getInteger("samples", 600);

    private static final List<String> FRAGMENTS = List.of(
            "@" + GiteaRepo.USER,
            "@",
            GiteaRepo.USER,
            "&#64;",
            "&commat;",
            "#1",
            "#",
            "1",
            "!1",
            "&num;",
            "fixes ",
            "/issues/1",
            GiteaRepo.URL + "/",
            "![a](http://evil.example/i.png)",
            "[a](http://evil.example/)",
            "[a]",
            "[a]: http://evil.example/",
            "(http://evil.example/)",
            "[[http://evil.example/i.png]]",
            "[[a|b]]",
            "<http://evil.example/>",
            "http://evil.example/",
            "www.evil.example",
            "http://good.example@evil.example/",
            "[",
            "]",
            "!",
            "(",
            ")",
            "<img src=http://evil.example/i.png>",
            "<a href=http://evil.example/>",
            "<details>",
            "<h2>",
            "<hr>",
            "<!--",
            "-->",
            "<",
            ">",
            "&lt;",
            "&",
            "<pre>",
            "<?",
            "`",
            "``",
            "```",
            "~~~",
            "```mermaid\n",
            "```math\n",
            "$",
            "$$",
            "$x$",
            "\\[",
            "\\]",
            "\\(",
            "\\",
            "[^1]",
            "[^1]: ",
            "[!NOTE]",
            ": ",
            "\n",
            "\n",
            "\n\n",
            "\n\n",
            "\r",
            "\t",
            " ",
            " ",
            "    ",
            "\n> ",
            "\n- ",
            "\n  - ",
            "\n1. ",
            "- [ ] ",
            "+ ",
            "\n# ",
            "\n## ",
            "---",
            "===",
            "***",
            "___",
            "*",
            "**",
            "_",
            "~~",
            "|",
            "\n|a|b|\n|-|-|\n|",
            "-|-",
            "\u202E",
            "\u200B",
            "&#10;",
            "&#32;",
            "<!-- postern end of summary -->",
            "word",
            "word",
            "word");

    private static final Pattern LINK = Pattern.compile("(?s)<a href=\"([^\"]*)\"[^>]*>(.*?)</a>");

    private final GiteaRepo repo = GiteaRepo.create("markdown-" + UUID.randomUUID());

    /** Returns what is wrong with the page that has this summary between Postern's own parts. */
    private Set<String> problemsOf(String summary) {
        String description = DescriptionSection.SUMMARY.wrap("## Before\n\n" + summary) + "\n\n"
                + DescriptionSection.REPORT.wrap("---\n\n## After");
        String html = repo.render(description);
        Map<String, Boolean> findings = Map.of(
                "a mention", html.contains(">@" + GiteaRepo.USER + "</a>"),
                "a reference", html.contains("ref-issue"),
                "an embedded file", Stream.of("<img", "<video", "<audio").anyMatch(html::contains),
                "a drawing or a formula",
                        Pattern.compile("class=\"[^\"]*language-(math|mermaid)")
                                .matcher(html)
                                .find(),
                "hidden text",
                        html.contains("<details")
                                || count("word", html.replaceAll("<[^>]*>", "")) < count("word", summary),
                "a disguised link",
                        LINK.matcher(html).results().anyMatch(link -> !showsTarget(link.group(1), link.group(2))),
                "an imitation", count("<h[12]|<hr", html) != 3,
                "a swallowed report", !html.strip().matches("(?s).*<hr/?>\\s*<h2[^>]*>After</h2>"),
                "a broken section",
                        !DescriptionSection.SUMMARY
                                .replaceIn(description, "new")
                                .startsWith(DescriptionSection.SUMMARY.wrap("new") + "\n\n<!-- postern report"));
        return findings.keySet().stream().filter(findings::get).collect(toSet());
    }

    private static boolean showsTarget(String target, String text) {
        String host = "(?s)^(https?://|mailto:)?([\\w.@:-]*).*";
        return !target.matches("https?://[^/]*@.*")
                && target.replaceFirst(host, "$2").equals(text.replaceFirst(host, "$2"));
    }

    private static long count(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().count();
    }

    @Test
    void nothingPingsLoadsHidesOrImitates() {
        repo.repoApi("POST", "/issues", Map.of("title", "One"));
        Random random = new Random(Integer.getInteger("seed", 1));
        Set<String> withoutWriter = new HashSet<>();
        for (int sample = 0; sample < SAMPLES; sample++) {
            String markdown = random.ints(1 + random.nextInt(30), 0, FRAGMENTS.size())
                    .mapToObj(FRAGMENTS::get)
                    .collect(joining());
            String safe = SafeMarkdown.of(markdown);

            assertThat(problemsOf(safe))
                    .as("%s%nwritten as%n%s", markdown, safe)
                    .isEmpty();
            if (withoutWriter.size() < 8) {
                withoutWriter.addAll(problemsOf(markdown));
            }
        }
        assertThat(withoutWriter).as("what the samples do without the writer").hasSizeGreaterThanOrEqualTo(8);
    }
}
