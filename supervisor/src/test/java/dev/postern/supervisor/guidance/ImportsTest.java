package dev.postern.supervisor.guidance;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ImportsTest {
    @Test
    void findsPathsInProseAndInLists() {
        assertThat(Imports.find("""
                @first.md and @docs/b.md, then (@../c.md). Write to me@example.com about **@d.md#part**.

                - An item
                    - @my\\ notes.md

                    @first.md @in-list.md
                """))
                .containsExactly("first.md", "docs/b.md", "../c.md", "d.md", "my notes.md", "in-list.md");
    }

    @Test
    void skipsCodeSpansAndCodeBlocks() {
        assertThat(Imports.find("""
                Not `a @span` or ``a ` @double
                span`` but @one.md and a lone `

                @two.md has `another`

                    @indented

                ````md
                ```
                @fenced
                ```
                ````
                - ~~~
                  @in-item
                  ~~~
                @three.md
                ```
                @unclosed
                """)).containsExactly("one.md", "two.md", "three.md");
    }
}
