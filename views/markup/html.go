package markup

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// headingShift puts a message's headings below those of the page and the turn.
const headingShift = 2

// htmlWriter writes a document as HTML.
type htmlWriter struct {
	strings.Builder
	document
	renderer *Renderer
	inLink   bool
	sections []int // the levels, as written, of the headings that the text stands under
}

// headingLevel goes by how deep a heading is nested, since screen readers take a skipped level for a missing section.
func (w *htmlWriter) headingLevel(written int) int {
	w.sections = append(slices.DeleteFunc(w.sections, func(level int) bool { return level >= written }), written)
	return min(len(w.sections)+headingShift, 6)
}

func (w *htmlWriter) escaped(text string) { writeEscaped(&w.Builder, text) }

func (w *htmlWriter) element(open, close string, content func(ast.Node), node ast.Node) {
	w.WriteString(open)
	content(node)
	w.WriteString(close)
}

func (w *htmlWriter) blocks(parent ast.Node) {
	for node := range children(parent) {
		switch n := node.(type) {
		case *ast.Paragraph:
			w.element("<p>", "</p>\n", w.inlines, n)
		case *ast.TextBlock:
			w.inlines(n)
			if n.NextSibling() != nil {
				w.WriteByte('\n')
			}
		case *ast.Heading:
			level := strconv.Itoa(w.headingLevel(n.Level))
			w.element("<h"+level+">", "</h"+level+">\n", w.inlines, n)
		case *ast.Blockquote:
			w.element("<blockquote>", "</blockquote>\n", w.blocks, n)
		case *ast.ThematicBreak:
			w.WriteString("<hr>\n")
		case *ast.List:
			w.list(n)
		case *ast.CodeBlock:
			w.WriteString(w.renderer.Code(w.code(n), "") + "\n")
		case *ast.FencedCodeBlock:
			language, caption := w.fenceInfo(n)
			if caption != "" {
				w.WriteString(`<p class="code-caption">` + escape(caption) + "</p>\n")
			}
			w.WriteString(w.renderer.Code(w.code(n), language))
			w.WriteByte('\n')
		case *gfm.Table:
			w.table(n)
		}
	}
}

func (w *htmlWriter) list(list *ast.List) {
	closing := "</ol>\n"
	switch {
	case isSigned(list):
		w.WriteString(`<ul class="signed">`)
		closing = "</ul>\n"
	case !list.IsOrdered():
		w.WriteString("<ul>")
		closing = "</ul>\n"
	case list.Start == 1:
		w.WriteString("<ol>")
	default:
		fmt.Fprintf(w, `<ol start="%d">`, list.Start)
	}
	expected := list.Start
	for number, item := range w.numbered(list) {
		w.WriteString("<li")
		if list.IsOrdered() && number != expected {
			fmt.Fprintf(w, ` value="%d"`, number)
		}
		if first := item.FirstChild(); first != nil {
			if _, isTask := first.FirstChild().(*gfm.TaskCheckBox); isTask {
				w.WriteString(` class="task"`)
			}
		}
		w.WriteByte('>')
		if isSigned(list) {
			w.WriteString("<span>" + string(list.Marker) + " </span>")
		}
		w.blocks(item)
		w.WriteString("</li>\n")
		expected = number + 1
	}
	w.WriteString(closing)
}

func (w *htmlWriter) table(table *gfm.Table) {
	// The wrapper scrolls, and can be focused so that the keyboard scrolls it too.
	w.WriteString(`<div class="table-scroll" tabindex="0" role="group" aria-label="Table"><table>`)
	for row := range children(table) {
		tag, open, close := "td", "<tr>", "</tr>\n"
		if row == table.FirstChild() {
			tag, open, close = "th", "<thead><tr>", "</tr></thead>\n<tbody>"
		}
		w.WriteString(open)
		for cell := range children(row) {
			w.WriteString("<" + tag)
			if align := cell.(*gfm.TableCell).Alignment; align != gfm.AlignNone {
				writeAttribute(&w.Builder, "align", align.String())
			}
			w.element(">", "</"+tag+">", w.inlines, cell)
		}
		w.WriteString(close)
	}
	w.WriteString("</tbody></table></div>\n")
}

func (w *htmlWriter) inlines(parent ast.Node) {
	for node := range children(parent) {
		if w.isTooLong(w.Len()) {
			return
		}
		switch n := node.(type) {
		case *ast.Text:
			w.escaped(w.prose(n))
			if n.SoftLineBreak() || n.HardLineBreak() {
				w.lineBreak(n)
			}
		case *ast.String: // from inlineLimit
			w.WriteString(`<span class="verbatim">` + escape(string(n.Value)) + "</span>")
		case *ast.CodeSpan:
			w.WriteString("<code>" + escape(w.codeSpan(n)) + "</code>")
		case *ast.Emphasis:
			if n.Level == 1 {
				w.element("<em>", "</em>", w.inlines, n)
			} else {
				w.element("<strong>", "</strong>", w.inlines, n)
			}
		case *gfm.Strikethrough:
			w.element("<del>", "</del>", w.inlines, n)
		case *ast.Link, *ast.Image:
			w.writeLink(n)
		case *ast.AutoLink:
			w.writeAutoLink(n)
		case *gfm.TaskCheckBox:
			if n.IsChecked {
				w.WriteString(`<input type="checkbox" disabled checked aria-label="Done"> `)
			} else {
				w.WriteString(`<input type="checkbox" disabled aria-label="Not done"> `)
			}
		}
	}
}

func (w *htmlWriter) lineBreak(n *ast.Text) {
	w.WriteString("<br>\n")
	if indent := w.indentAfter(n); indent != "" {
		w.WriteString(`<span class="verbatim">` + indent + "</span>")
	}
}
