package markup

import (
	"iter"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// What the HTML and the plain-text writers both read from a document's nodes.

func children(parent ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for n := parent.FirstChild(); n != nil && yield(n); n = n.NextSibling() {
		}
	}
}

func (d document) text(segment text.Segment) string {
	if segment.Padding > 0 { // what is left of a tab after a block's indentation
		return strings.Repeat(" ", segment.Padding) + d.source[segment.Start:segment.Stop]
	}
	return d.source[segment.Start:segment.Stop]
}

// code returns the lines of a code block, without the last line break.
func (d document) code(block ast.Node) string {
	var code strings.Builder
	for i := range block.Lines().Len() {
		code.WriteString(d.text(block.Lines().At(i)))
	}
	return strings.TrimSuffix(code.String(), "\n")
}

func (d document) codeSpan(span *ast.CodeSpan) string {
	var code strings.Builder
	for n := range children(span) {
		if part, ok := n.(*ast.Text); ok {
			code.WriteString(d.text(part.Segment))
		}
	}
	return strings.ReplaceAll(code.String(), "\n", " ")
}

// fenceInfo reads what follows an opening fence. Anything more than the name of
// a language, such as a path, is a caption to be shown.
func (d document) fenceInfo(fence *ast.FencedCodeBlock) (language, caption string) {
	if fence.Info == nil {
		return "", ""
	}
	info := d.text(fence.Info.Segment)
	if isLanguageName(info) {
		return info, ""
	}
	// As in "go title=x", "rust,ignore", "js:app.js" and "12:15:src/app.ts".
	for word := range strings.FieldsFuncSeq(info, func(r rune) bool { return strings.ContainsRune(" \t,:{}", r) }) {
		if strings.Trim(word, "0123456789") != "" {
			return word, info
		}
	}
	return "", info
}

// numbered yields a list's items with their numbers. These are the written
// ones, except that a repeated number counts on, as in "1. 1. 1.".
func (d document) numbered(list *ast.List) iter.Seq2[int, ast.Node] {
	return func(yield func(int, ast.Node) bool) {
		number, previous := list.Start-1, -1
		for item := range children(list) {
			number++
			if written, ok := d.writtenNumber(item); ok && written != previous {
				number, previous = written, written
			}
			if !yield(number, item) {
				return
			}
		}
	}
}

func (d document) writtenNumber(item ast.Node) (int, bool) {
	const digits = "0123456789"
	// After a tab, the position can be anywhere in the number.
	start := len(strings.TrimRight(d.source[:min(max(item.Pos(), 0), len(d.source))], digits))
	rest := d.source[start:]
	number, err := strconv.Atoi(rest[:len(rest)-len(strings.TrimLeft(rest, digits))])
	return number, err == nil
}

// isSigned reports whether a node is a list whose markers mean something: one
// with +, or one with - beside it, as in a diff or in pros and cons.
func isSigned(node ast.Node) bool {
	marker := func(node ast.Node) byte {
		if list, ok := node.(*ast.List); ok {
			return list.Marker
		}
		return 0
	}
	return marker(node) == '+' || marker(node) == '-' && (marker(node.PreviousSibling()) == '+' || marker(node.NextSibling()) == '+')
}

// prose returns a text node with its backslashes and entities. Models seldom
// escape Markdown, and often write C:\x\.config, \d+\.\d+ or a line that ends in \.
// Only a table's \| is taken for an escape, as a cell has no other way to hold a |.
func (d document) prose(n *ast.Text) string {
	text := d.text(n.Segment)
	if n.HardLineBreak() && strings.HasPrefix(d.source[n.Segment.Stop:], `\`) {
		text += `\`
	}
	if blockOf(n).Kind() == gfm.KindTableCell {
		return strings.ReplaceAll(text, `\|`, "|")
	}
	return text
}

// indentAfter returns the indentation of the line that follows a line break. In
// a list or a quote there is none, as it is syntax there.
func (d document) indentAfter(n *ast.Text) string {
	if blockOf(n).Parent() != d.root {
		return ""
	}
	_, next, _ := strings.Cut(d.source[n.Segment.Stop:], "\n")
	return next[:len(next)-len(strings.TrimLeft(next, " \t"))]
}

func blockOf(inline ast.Node) ast.Node {
	for inline.Type() == ast.TypeInline {
		inline = inline.Parent()
	}
	return inline
}
