package markup

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Markdown takes much that is ordinary in talk about code for its own syntax.
// The parsers here and in emphasis.go wrap goldmark's so that such text survives.

// quoteParser demands a space after the >, since ">= 3" and ">>> x" are no quotes.
type quoteParser struct{ parser.BlockParser }

func (p quoteParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if line = util.TrimLeftSpace(line); len(line) > 1 && !util.IsSpace(line[1]) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// strikeParser demands two tildes, since one means "about" or "to".
type strikeParser struct{ parser.InlineParser }

func (p strikeParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if line, _ := block.PeekLine(); !bytes.HasPrefix(line, []byte("~~")) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

// taskParser demands a space after the box, since [x](…) is a link.
type taskParser struct{ parser.InlineParser }

func (p taskParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	if line, _ := block.PeekLine(); len(line) > 3 && !util.IsSpace(line[3]) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

// bareURLParser links web addresses, localhost included, but not what looks
// like an e-mail address: that is mostly react@18.2.0 or git@host:repo.
type bareURLParser struct{ parser.InlineParser }

func newBareURLParser() bareURLParser {
	url := regexp.MustCompile(`^https?://[[:alnum:]][-\w@:%.+~]*(?:[/#?][-\w@:%+.~#$!?&/=();,^{}\[\]]*)?`)
	return bareURLParser{extension.NewLinkifyParser(
		extension.WithLinkifyURLRegexp(url),
		extension.WithLinkifyEmailRegexp(regexp.MustCompile(`^[^\s\S]`)),
	)}
}

func (p bareURLParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, _ := block.PeekLine()
	if !startsWord(line) && len(line) > 0 {
		line = line[1:]
	}
	if !bytes.HasPrefix(line, []byte("http")) && !bytes.HasPrefix(line, []byte("www.")) {
		return nil
	}
	return p.InlineParser.Parse(parent, block, pc)
}

// definitionReader learns a paragraph's link definitions and leaves them in
// it, since "[1]: notes" and "[ERROR]: timeout" are meant to be read.
type definitionReader struct{}

func (definitionReader) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	lines := node.Lines()
	if lines.Len() == 0 {
		return
	}
	first := lines.At(0)
	if !bytes.HasPrefix(util.TrimLeftSpace(first.Value(reader.Source())), []byte("[")) {
		return
	}
	const stepsPerPairOfLines = 8
	if !stepBudgetOf(pc).spend(lines.Len(), stepsPerPairOfLines*lines.Len()) {
		return
	}
	holder, scratch := ast.NewDocument(), ast.NewParagraph()
	holder.AppendChild(holder, scratch)
	scratch.Lines().AppendAll(lines.Sliced(0, lines.Len()))
	parser.LinkReferenceParagraphTransformer.Transform(scratch, reader, pc)
}

// tableReader gives a row's surplus cells, which mostly come from a pipe in a
// code span, to its last one.
type tableReader struct{ parser.ParagraphTransformer }

func (p tableReader) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	source, parent, next := reader.Source(), node.Parent(), node.NextSibling()
	if !spendOnTable(node.Lines(), source, stepBudgetOf(pc)) {
		return
	}
	p.ParagraphTransformer.Transform(node, reader, pc)
	made := parent.LastChild()
	if next != nil {
		made = next.PreviousSibling()
	}
	if table, ok := made.(*gfm.Table); ok {
		for row := table.FirstChild(); row != nil; row = row.NextSibling() {
			extendToLineEnd(row, source)
		}
	}
}

// spendOnTable pays for the cells that pad short rows, and for escaped pipes,
// which are compared with every code span.
func spendOnTable(lines *text.Segments, source []byte, stepBudget *stepBudget) bool {
	const stepsPerCell = 400
	columns, escapedPipes := 0, 0
	for i := range lines.Len() {
		line := source[lines.At(i).Start:lines.At(i).Stop]
		if len(bytes.Trim(line, "|:- \t\r\n")) == 0 {
			columns = max(columns, bytes.Count(line, []byte("|"))+1)
		}
		escapedPipes += bytes.Count(line, []byte(`\|`))
	}
	return columns > 0 && stepBudget.spend(lines.Len(), columns*stepsPerCell) && stepBudget.spend(escapedPipes, len(source))
}

func extendToLineEnd(row ast.Node, source []byte) {
	cell := row.LastChild()
	for cell != nil && cell.Lines().Len() == 0 {
		cell = cell.PreviousSibling()
	}
	if cell == nil {
		return
	}
	content := cell.Lines().At(0)
	rest, _, _ := bytes.Cut(source[content.Start:], []byte("\n"))
	if rest = util.TrimRightSpace(rest); !bytes.HasSuffix(rest, []byte(`\|`)) {
		rest = util.TrimRightSpace(bytes.TrimSuffix(rest, []byte("|")))
	}
	cell.Lines().Set(0, content.WithStop(max(content.Stop, content.Start+len(rest))))
}
