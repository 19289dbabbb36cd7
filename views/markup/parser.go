package markup

import (
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdownParser reads GitHub's Markdown without raw HTML, so that tags stay
// text. Its parts are wrapped where they lose text (lossless.go) or take more
// than linear time (limits.go).
var markdownParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(blockParsers(quoteParser{parser.NewBlockquoteParser()})...),
		parser.WithInlineParsers(
			util.Prioritized(inlineLimit{}, 0),
			util.Prioritized(taskParser{extension.NewTaskCheckBoxParser()}, 50),
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(emphasisParser{parser.NewEmphasisParser()}, 500),
			util.Prioritized(strikeParser{extension.NewStrikethroughParser()}, 500),
			util.Prioritized(newBareURLParser(), 999),
		),
		parser.WithParagraphTransformers(
			util.Prioritized(definitionReader{}, 100),
			util.Prioritized(tableReader{extension.NewTableParagraphTransformer()}, 200),
		),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
	)
})

func blockParsers(quotes parser.BlockParser) []util.PrioritizedValue {
	return []util.PrioritizedValue{
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(depthLimit{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(depthLimit{quotes}, 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	}
}

// document is parsed Markdown, with the text that its nodes point into.
type document struct {
	root   ast.Node
	source string
	bytes  []byte // the source again, as goldmark wants it
}

// parseMarkdown reports false for text that has to be shown as it is.
func parseMarkdown(source string) (document, bool) { return parseWith(markdownParser(), source) }

func parseWith(p parser.Parser, source string) (doc document, ok bool) {
	if tooLarge(source) {
		return document{}, false
	}
	// A fault in the parser costs one message its formatting, not the page.
	defer func() { ok = recover() == nil }()
	context := parser.NewContext()
	context.Set(stepBudgetKey, newStepBudget(len(source)))
	doc = document{source: source, bytes: []byte(source)}
	doc.root = p.Parse(text.NewReader(doc.bytes), parser.WithContext(context))
	return doc, true
}
