package query

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"

	"turnlog/search/words"
)

// expression is a regular expression. Go's engine is safe but slow, so it runs
// only where a literal that every match needs has been seen.
type expression struct {
	*regexp.Regexp
	needs   [][]string // of each list, a match holds one; lower case, the most telling first
	oneLine bool       // no match spans lines
	size    int        // of the compiled program
}

// maxProgram bounds the memory and the time per byte of one expression.
const maxProgram = 20_000

func newExpression(pattern string) (*expression, error) {
	if _, err := syntax.Parse(pattern, syntax.Perl); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "error parsing regexp: "))
	}
	pattern = "(?im)" + pattern
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	program, err := syntax.Compile(tree.Simplify())
	if err != nil || len(program.Inst) > maxProgram {
		return nil, errors.New("it repeats too much")
	}
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	e := &expression{Regexp: compiled, needs: needs(tree), oneLine: oneLine(tree), size: len(program.Inst)}
	slices.SortStableFunc(e.needs, func(a, b []string) int { return shortest(b) - shortest(a) })
	return e, nil
}

func needs(re *syntax.Regexp) [][]string {
	var all [][]string
	switch re.Op {
	case syntax.OpLiteral:
		// Folding may join other characters with their neighbours.
		for run := range strings.FieldsFuncSeq(string(re.Rune), func(r rune) bool { return r >= utf8.RuneSelf }) {
			all = append(all, []string{strings.ToLower(run)})
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpRepeat && re.Min == 0 {
			return nil
		}
		for _, sub := range re.Sub {
			all = append(all, needs(sub)...)
		}
	case syntax.OpAlternate:
		var either []string
		for _, sub := range re.Sub {
			lists := needs(sub)
			if len(lists) == 0 {
				return nil
			}
			either = append(either, slices.MaxFunc(lists, func(a, b []string) int { return shortest(a) - shortest(b) })...)
		}
		all = append(all, either)
	}
	return all
}

func shortest(literals []string) int {
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}

func oneLine(re *syntax.Regexp) bool {
	switch re.Op {
	case syntax.OpAnyChar, syntax.OpBeginText, syntax.OpEndText:
		return false
	case syntax.OpLiteral:
		return !slices.Contains(re.Rune, '\n')
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			if bounds[0] <= '\n' && '\n' <= bounds[1] {
				return false
			}
		}
	}
	return !slices.ContainsFunc(re.Sub, func(sub *syntax.Regexp) bool { return !oneLine(sub) })
}

func (*expression) Lookups() ([]words.Lookup, bool) { return nil, false }

func (e *expression) Implies(other Term) bool {
	same, ok := other.(*expression)
	return ok && same.String() == e.String()
}

func (e *expression) Find(ctx context.Context, p *Passage, limit int) [][2]int {
	if len(e.needs) == 0 {
		return e.findIn(ctx, p.Text, [2]int{0, len(p.Text)}, limit)
	}
	folded := p.Words().Folded
	if !e.mayMatch(folded) {
		return nil
	}
	if !e.oneLine {
		return e.findIn(ctx, p.Text, [2]int{0, len(p.Text)}, limit)
	}
	// Folding keeps line breaks, so the two texts can be walked side by side.
	var found [][2]int
	start := 0
	for line := range bytes.SplitSeq(folded, []byte{'\n'}) {
		length := strings.IndexByte(p.Text[start:], '\n')
		if length < 0 {
			length = len(p.Text) - start
		}
		if e.mayMatch(line) {
			found = append(found, e.findIn(ctx, p.Text, [2]int{start, start + length}, limit-len(found))...)
			if len(found) == limit || ctx.Err() != nil {
				break
			}
		}
		start += length + 1
	}
	return found
}

func (e *expression) mayMatch(folded []byte) bool {
	for _, either := range e.needs {
		if !slices.ContainsFunc(either, func(literal string) bool { return bytes.Contains(folded, []byte(literal)) }) {
			return false
		}
	}
	return true
}

// quickSteps is about as much work as the engine does in 20 ms.
const quickSteps = 2_000_000

func (e *expression) findIn(ctx context.Context, text string, within [2]int, limit int) [][2]int {
	var found [][2]int
	start, end := within[0], within[1]
	if (end-start)*e.size <= quickSteps {
		for _, match := range e.FindAllStringIndex(text[start:end], limit) {
			found = append(found, [2]int{start + match[0], start + match[1]})
		}
		return found
	}
	// The engine cannot be interrupted, but its input can dry up.
	for len(found) < limit && start < end {
		match := e.FindReaderIndex(&stoppableReader{ctx: ctx, text: text[start:end]})
		if match == nil || ctx.Err() != nil {
			break
		}
		found = append(found, [2]int{start + match[0], start + match[1]})
		start += max(match[1], 1)
	}
	return found
}

type stoppableReader struct {
	ctx   context.Context
	text  string
	reads int
}

func (r *stoppableReader) ReadRune() (rune, int, error) {
	if r.reads++; r.text == "" || r.reads%256 == 0 && r.ctx.Err() != nil {
		return 0, 0, io.EOF
	}
	char, size := utf8.DecodeRuneInString(r.text)
	r.text = r.text[size:]
	return char, size, nil
}
