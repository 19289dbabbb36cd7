package markup

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// The limits count steps and not time, so that a text always looks the same.
const (
	maxMarkdownBytes = 1 << 20
	maxMarkdownLines = 20_000
	maxDepth         = 32 // a quote is one level, and a list with its item two

	// A step is a nanosecond or two of parsing at worst.
	baseSteps    = 8 << 20
	stepsPerByte = 128
)

func tooLarge(source string) bool {
	return len(source) > maxMarkdownBytes || strings.Count(source, "\n") > maxMarkdownLines
}

// isTooLong reports whether output is out of all proportion to the source, as
// when one long link definition is used a thousand times.
func (d document) isTooLong(size int) bool { return size > 64<<10+32*len(d.source) }

// depthLimit leaves quotes and lists that are nested too deeply as text.
type depthLimit struct{ parser.BlockParser }

func (p depthLimit) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// stepBudget is how many steps of quadratic work the parser may still do for a document.
type stepBudget struct {
	steps    int64
	admitted ast.Node // the last block whose inlines were paid for
}

var stepBudgetKey = parser.NewContextKey()

func newStepBudget(sourceBytes int) *stepBudget {
	return &stepBudget{steps: baseSteps + stepsPerByte*int64(sourceBytes)}
}

func stepBudgetOf(pc parser.Context) *stepBudget { return pc.Get(stepBudgetKey).(*stepBudget) }

// spend takes count × each steps, if that many are left.
func (e *stepBudget) spend(count, each int) bool {
	steps := int64(count) * int64(each)
	if steps > e.steps {
		return false
	}
	e.steps -= steps
	return true
}

// measure returns the size of some lines, and how often any of chars occurs.
func measure(lines *text.Segments, source []byte, chars string) (size, count int) {
	var wanted [256]bool
	for i := range len(chars) {
		wanted[chars[i]] = true
	}
	for i := range lines.Len() {
		line := lines.At(i)
		size += line.Len()
		for _, c := range source[line.Start:line.Stop] {
			if wanted[c] {
				count++
			}
		}
	}
	return size, count
}

// inlineSyntax holds the characters at which a parser may scan the whole block.
const inlineSyntax = "[]!*_~`<("

// inlineLimit runs before the other inline parsers, and takes the rest of a
// block as it is if the block has too much syntax for its size.
type inlineLimit struct{}

func (inlineLimit) Trigger() []byte { return []byte(inlineSyntax) }

func (inlineLimit) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	stepBudget := stepBudgetOf(pc)
	if stepBudget.admitted == parent {
		return nil
	}
	if size, count := measure(parent.Lines(), block.Source(), inlineSyntax); stepBudget.spend(count, size) {
		stepBudget.admitted = parent
		return nil
	}
	var rest []byte
	for line, _ := block.PeekLine(); line != nil; line, _ = block.PeekLine() {
		rest = append(rest, line...)
		block.AdvanceLine()
	}
	return ast.NewString(rest)
}
