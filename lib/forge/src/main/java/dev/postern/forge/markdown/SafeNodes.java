package dev.postern.forge.markdown;

import static java.util.Objects.requireNonNullElse;

import dev.postern.common.text.ForgeTextEscaper;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.commonmark.ext.gfm.strikethrough.Strikethrough;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableBody;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableHead;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.ext.task.list.items.TaskListItemMarker;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.BulletList;
import org.commonmark.node.Code;
import org.commonmark.node.Document;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;

/**
 * Copies a Markdown document without its unsafe parts. HTML becomes text, and a link or an image becomes its text followed by its
 * address. Rules and the two highest levels of heading are left to Postern, so that its own part cannot be imitated.
 */
final class SafeNodes {
    static final int HIGHEST_HEADING = 3;

    /** The forges do not show a block's language, and for some, such as {@code mermaid}, they draw the block in place of its source. */
    private static final Pattern HIGHLIGHTED_LANGUAGE = Pattern.compile(
            "bash|c|console|cpp|cs|csharp|css|dart|diff|dockerfile|elixir|go|graphql|groovy|hcl|html|ini|java|javascript|js|json|jsx|kotlin|lua|makefile"
                    + "|markdown|perl|php|powershell|properties|protobuf|py|python|r|ruby|rust|scala|sh|shell|sql|swift|toml|ts|tsx|typescript|xml|yaml|yml");

    private static final Pattern COMMENT = Pattern.compile("(?s)<!--.*?(-->|\\z)");

    /** At the start of a line, Gitea takes a bracket for a formula and a colon for a definition. GitHub opens a formula after a space. */
    private static final Pattern FORGE_SYNTAX = Pattern.compile("^(?=[\\[:+])|(?=\\$)");

    private static final Pattern URL = Pattern.compile("(?i)://|www\\.");

    private SafeNodes() {}

    static Node copy(Node document, boolean asQuotation) {
        Document copy = new Document();
        if (asQuotation) {
            copy.appendChild(new BlockQuote());
        }
        copyChildren(document, requireNonNullElse(copy.getFirstChild(), copy));
        escapeTexts(copy);
        return copy;
    }

    static Stream<Node> childrenOf(Node node) {
        return Stream.iterate(node.getFirstChild(), Objects::nonNull, Node::getNext);
    }

    private static void copyChildren(Node source, Node target) {
        childrenOf(source).forEach(child -> append(child, target));
    }

    /** A kind of node that is not listed here is left out. */
    private static void append(Node node, Node parent) {
        switch (node) {
            case Text text -> appendText(text.getLiteral(), parent);
            case Code code -> parent.appendChild(new Code(ForgeTextEscaper.breakMarkup(code.getLiteral())));
            case SoftLineBreak _, HardLineBreak _ -> appendLineBreak(parent);
            case HtmlInline html ->
                appendText(COMMENT.matcher(html.getLiteral()).replaceAll(""), parent);
            case HtmlBlock html -> appendAsText(html, parent);
            case Link link -> appendWithAddress(link, link.getDestination(), parent);
            case Image image -> appendWithAddress(image, image.getDestination(), parent);
            case FencedCodeBlock code -> appendCode(code.getLiteral(), requireNonNullElse(code.getInfo(), ""), parent);
            case IndentedCodeBlock code -> appendCode(code.getLiteral(), "", parent);
            case TaskListItemMarker marker -> parent.appendChild(new TaskListItemMarker(marker.isChecked()));
            default ->
                emptyCopy(node).ifPresent(copy -> {
                    parent.appendChild(copy);
                    copyChildren(node, copy);
                    // The markers of empty lists, or of empty emphasis, could add up to a rule.
                    if (!(copy instanceof TableCell) && childrenOf(copy).allMatch(SafeNodes::isBlank)) {
                        copy.unlink();
                    }
                });
        }
    }

    private static Optional<Node> emptyCopy(Node node) {
        return Optional.ofNullable(
                switch (node) {
                    case Paragraph _ -> new Paragraph();
                    case BlockQuote _ -> new BlockQuote();
                    case ListItem _ -> new ListItem();
                    case ListBlock list -> emptyList(list);
                    case Heading heading -> {
                        Heading copy = new Heading();
                        copy.setLevel(Math.max(heading.getLevel(), HIGHEST_HEADING));
                        yield copy;
                    }
                    case Emphasis _ -> new Emphasis("*");
                    case StrongEmphasis _ -> new StrongEmphasis("**");
                    case Strikethrough _ -> new Strikethrough("~~");
                    case TableBlock _ -> new TableBlock();
                    case TableHead _ -> new TableHead();
                    case TableBody _ -> new TableBody();
                    case TableRow _ -> new TableRow();
                    case TableCell cell -> {
                        TableCell copy = new TableCell();
                        copy.setHeader(cell.isHeader());
                        copy.setAlignment(cell.getAlignment());
                        yield copy;
                    }
                    default -> null;
                });
    }

    private static ListBlock emptyList(ListBlock list) {
        ListBlock copy = new BulletList();
        if (list instanceof OrderedList ordered) {
            OrderedList numbered = new OrderedList();
            numbered.setMarkerStartNumber(ordered.getMarkerStartNumber());
            copy = numbered;
        }
        copy.setTight(list.isTight());
        return copy;
    }

    private static boolean isBlank(Node node) {
        return node instanceof SoftLineBreak
                || node instanceof TaskListItemMarker
                || (node instanceof Text text && text.getLiteral().isBlank());
    }

    /** Adjacent texts are joined, so that no mention can be made of two parts. An entity may have stood for any character. */
    private static void appendText(String literal, Node parent) {
        String visible = dev.postern.common.text.Text.visible(literal).replaceAll("[\n\t]", " ");
        if (parent.getLastChild() instanceof Text before) {
            before.setLiteral(before.getLiteral() + visible);
        } else if (!visible.isEmpty()) {
            parent.appendChild(new Text(visible));
        }
    }

    /** The forges show each line break of a description. */
    private static void appendLineBreak(Node parent) {
        if (!(parent instanceof Paragraph)) {
            appendText(" ", parent);
        } else if (parent.getLastChild() != null && !(parent.getLastChild() instanceof SoftLineBreak)) {
            parent.appendChild(new SoftLineBreak());
        }
    }

    private static void appendAsText(HtmlBlock html, Node parent) {
        Paragraph paragraph = new Paragraph();
        COMMENT.matcher(html.getLiteral())
                .replaceAll("")
                .lines()
                .filter(line -> !line.isBlank())
                .forEach(line -> {
                    appendLineBreak(paragraph);
                    appendText(line.strip(), paragraph);
                });
        if (paragraph.getFirstChild() != null) {
            parent.appendChild(paragraph);
        }
    }

    /** The forge turns the address into a link again, whose text is then its target. */
    private static void appendWithAddress(Node link, String address, Node parent) {
        copyChildren(link, parent);
        boolean showsAddress = link.getFirstChild() instanceof Text text
                && List.of(text.getLiteral(), "mailto:" + text.getLiteral()).contains(address);
        if (!showsAddress && !address.isEmpty()) {
            appendText(" (" + address + ")", parent);
        }
    }

    /** Parsers differ on where a list or a quote ends, so the code inside one must be harmless even outside its fence. */
    private static void appendCode(String literal, String info, Node parent) {
        int longestRun = Pattern.compile("`+")
                .matcher(literal)
                .results()
                .map(MatchResult::group)
                .mapToInt(String::length)
                .max()
                .orElse(0);
        String language = info.replaceFirst("(?s)\\s.*", "").toLowerCase(Locale.ROOT);
        FencedCodeBlock code = new FencedCodeBlock();
        code.setFenceCharacter("`");
        code.setOpeningFenceLength(Math.max(3, longestRun + 1));
        code.setInfo(HIGHLIGHTED_LANGUAGE.matcher(language).matches() ? language : "text");
        code.setLiteral(
                parent instanceof Document
                        ? ForgeTextEscaper.escapeReferences(literal)
                        : ForgeTextEscaper.breakMarkup(literal));
        parent.appendChild(code);
    }

    /** A forge's link reaches to the next space, and would take in the backtick that opens a code span. */
    private static void escapeTexts(Node node) {
        if (node instanceof Text text) {
            String escaped = FORGE_SYNTAX
                    .matcher(ForgeTextEscaper.breakMarkup(text.getLiteral()))
                    .replaceAll(ForgeTextEscaper.WORD_JOINER);
            String lastWord = escaped.substring(escaped.lastIndexOf(' ') + 1);
            text.setLiteral(escaped
                    + (text.getNext() instanceof Code && URL.matcher(lastWord).find() ? " " : ""));
        }
        childrenOf(node).forEach(SafeNodes::escapeTexts);
    }
}
