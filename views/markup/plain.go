package markup

import (
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// PlainText strips Markdown's syntax, for copying as text. Code, the structure
// of lists and quotes, and link targets stay; table cells are parted by tabs.
func PlainText(markdown string) string {
	text := unixLines(markdown)
	if doc, ok := parseMarkdown(text); ok {
		w := plainWriter{document: doc}
		if plain := w.blocks(doc.root, "\n\n"); !doc.isTooLong(w.linkBytes) {
			text = plain
		}
	}
	return strings.Map(Visible, text)
}

type plainWriter struct {
	document
	linkBytes int
}

func (w *plainWriter) blocks(parent ast.Node, separator string) string {
	var out strings.Builder
	for node := range children(parent) {
		if previous := node.PreviousSibling(); isSigned(previous) && isSigned(node) {
			out.WriteByte('\n')
		} else if previous != nil {
			out.WriteString(separator)
		}
		out.WriteString(w.block(node))
	}
	return out.String()
}

func (w *plainWriter) block(node ast.Node) string {
	switch n := node.(type) {
	case *ast.Blockquote:
		return indent(w.blocks(n, "\n\n"), "> ", "> ")
	case *ast.ThematicBreak:
		return "---"
	case *ast.List:
		return w.list(n)
	case *ast.CodeBlock:
		return w.code(n)
	case *ast.FencedCodeBlock:
		if _, caption := w.fenceInfo(n); caption != "" {
			return caption + "\n" + w.code(n)
		}
		return w.code(n)
	case *gfm.Table:
		return w.blocks(n, "\n")
	case *gfm.TableHeader, *gfm.TableRow:
		return w.blocks(n, "\t")
	}
	return w.inlines(node)
}

func (w *plainWriter) list(list *ast.List) string {
	separator := "\n\n"
	if list.IsTight {
		separator = "\n"
	}
	var items []string
	for number, item := range w.numbered(list) {
		marker := "- "
		if list.IsOrdered() {
			marker = strconv.Itoa(number) + string(list.Marker) + " "
		} else if isSigned(list) {
			marker = string(list.Marker) + " "
		}
		items = append(items, indent(w.blocks(item, separator), marker, strings.Repeat(" ", len(marker))))
	}
	return strings.Join(items, separator)
}

// indent puts one prefix before the first line, and another before the rest.
func indent(text, first, rest string) string {
	lines := strings.Split(text, "\n")
	prefix := first
	for i, line := range lines {
		if lines[i] = prefix + line; line == "" {
			lines[i] = strings.TrimRight(prefix, " ")
		}
		prefix = rest
	}
	return strings.Join(lines, "\n")
}

func (w *plainWriter) inlines(parent ast.Node) string {
	var out strings.Builder
	for node := range children(parent) {
		switch n := node.(type) {
		case *ast.Text:
			out.WriteString(w.prose(n))
			if n.SoftLineBreak() || n.HardLineBreak() {
				out.WriteString("\n" + w.indentAfter(n))
			}
		case *ast.String:
			out.Write(n.Value)
		case *ast.CodeSpan:
			out.WriteString(w.codeSpan(n))
		case *ast.Link, *ast.Image:
			out.WriteString(w.linkText(n))
		case *ast.AutoLink:
			label, _ := w.autoLink(n)
			out.WriteString(label)
		case *gfm.TaskCheckBox:
			if n.IsChecked {
				out.WriteString("[x] ")
			} else {
				out.WriteString("[ ] ")
			}
		default:
			out.WriteString(w.inlines(n))
		}
	}
	return out.String()
}

func (w *plainWriter) linkText(node ast.Node) string {
	if w.isTooLong(w.linkBytes) {
		return ""
	}
	l := w.link(node)
	w.linkBytes += len(l.target) + len(l.title)
	label, target := l.before+w.inlines(node)+l.after, l.target
	if l.title != "" {
		target += ` "` + l.title + `"`
	}
	switch {
	case l.after != "" || label == target: // shown as written, which names the target
		return label
	case label == "":
		return target
	}
	return label + " (" + target + ")"
}

// Headings returns the text of each heading, as it is written.
func Headings(markdown string) (headings []string) {
	doc, ok := parseMarkdown(unixLines(markdown))
	if !ok {
		return nil
	}
	for node := range children(doc.root) {
		if heading, is := node.(*ast.Heading); is && heading.Lines().Len() > 0 {
			line := heading.Lines().At(0)
			headings = append(headings, strings.TrimSpace(string(line.Value(doc.bytes))))
		}
	}
	return headings
}
