package markup

import (
	"html"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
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

var escapeOrEntity = regexp.MustCompile(`\\[[:punct:]]|&(?:#[0-9]{1,7}|#[xX][[:xdigit:]]{1,6}|[[:alnum:]]{2,32});`)

// unescape resolves Markdown's backslash escapes and entities.
func unescape(text string) string {
	if !strings.ContainsAny(text, `\&`) {
		return text
	}
	return escapeOrEntity.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '\\' {
			return match[1:]
		}
		if match[1] == '#' {
			return html.UnescapeString(match)
		}
		if entity, ok := util.LookUpHTML5EntityByName(match[1 : len(match)-1]); ok {
			return string(entity.Characters)
		}
		return match
	})
}
