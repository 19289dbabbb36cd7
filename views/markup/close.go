package markup

import (
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/util"
)

// outlineParser sees the blocks that other Markdown readers see, HTML included.
var outlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(blockParsers(parser.NewBlockquoteParser())...),
		parser.WithBlockParsers(util.Prioritized(parser.NewHTMLBlockParser(), 900)),
	)
})

// Closer returns the line that ends what the Markdown leaves open: a fence, or
// HTML such as a comment, either of which would swallow any text that follows.
// It is empty if nothing is open. It reports false if the text is too large to tell.
func Closer(markdown string) (line string, ok bool) {
	// Only an open block can keep this heading from being the last one.
	source := strings.ReplaceAll(unixLines(markdown), "\r", "\n") + "\n\n# next\n"
	doc, ok := parseWith(outlineParser(), source)
	if !ok {
		return "", false
	}
	last := doc.root.LastChild()
	opening, _, _ := strings.Cut(strings.TrimLeft(source[last.Pos():], " \t"), "\n")
	switch n := last.(type) {
	case *ast.FencedCodeBlock:
		return opening[:len(opening)-len(strings.TrimLeft(opening, opening[:1]))], true
	case *ast.HTMLBlock:
		return htmlCloser(n.HTMLBlockType, opening), true
	}
	return "", true
}

// htmlCloser knows the five kinds of HTML block that a blank line does not end.
func htmlCloser(kind ast.HTMLBlockType, opening string) string {
	switch kind {
	case ast.HTMLBlockType1:
		for _, name := range []string{"script", "style", "textarea"} {
			if strings.HasPrefix(strings.ToLower(opening), "<"+name) {
				return "</" + name + ">"
			}
		}
		return "</pre>"
	case ast.HTMLBlockType2:
		return "-->"
	case ast.HTMLBlockType3:
		return "?>"
	case ast.HTMLBlockType4:
		return ">"
	}
	return "]]>"
}
