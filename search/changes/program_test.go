package changes_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// program is a made-up source file that knows who wrote each line. Like real
// code, about half of it is lines that occur again and again.
type program struct {
	*rand.Rand
	path  string
	lines []codeLine
}

type codeLine struct {
	depth  int
	text   string
	author string // the prompt of a turn, or "" for a person
}

var (
	nouns = strings.Fields("cart item price order user token cache queue batch retry total limit entry index stock coupon")
	verbs = strings.Fields("load save check merge parse fetch count apply reset build")
	stock = []string{"mu.Lock()", "defer mu.Unlock()", "i++", "total = 0", "ctx, cancel := context.WithCancel(ctx)", `log.Println("starting over")`, "wg.Wait()"}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func (p *program) name() string { return pick(p.Rand, verbs) + "_" + pick(p.Rand, nouns) }

func (p *program) statement() string {
	if p.IntN(4) == 0 {
		return pick(p.Rand, stock)
	}
	return fmt.Sprintf("%s := %s(%s, %d)", pick(p.Rand, nouns), p.name(), pick(p.Rand, nouns), p.IntN(10))
}

func (p *program) statements(author string, depth, count int) (lines []codeLine) {
	for range count {
		switch p.IntN(6) {
		case 0:
			lines = append(lines, codeLine{depth, "if err != nil {", author}, codeLine{depth + 1, "return err", author}, codeLine{depth, "}", author})
		case 1:
			lines = append(lines, codeLine{depth, fmt.Sprintf("for _, %s := range %s() {", pick(p.Rand, nouns), p.name()), author},
				codeLine{depth + 1, p.statement(), author}, codeLine{depth, "}", author})
		default:
			lines = append(lines, codeLine{depth, p.statement(), author})
		}
	}
	return lines
}

func (p *program) function(author string) []codeLine {
	head := codeLine{0, fmt.Sprintf("func %s(%s int) error {", p.name(), pick(p.Rand, nouns)), author}
	return slices.Concat([]codeLine{head}, p.statements(author, 1, 2+p.IntN(6)), []codeLine{{1, "return nil", author}, {0, "}", author}, {0, "", author}})
}

func (p *program) text(indent, lineEnd string) string {
	var text strings.Builder
	for _, line := range p.lines {
		text.WriteString(strings.Repeat(indent, line.depth) + line.text + lineEnd)
	}
	return text.String()
}

// somewhere returns a line that starts something: a function at depth 0, or else a statement.
func (p *program) somewhere(topLevel bool) (from, to int) {
	for {
		from = p.IntN(len(p.lines))
		if line := p.lines[from]; (line.depth == 0) == topLevel && line.text != "" && line.text != "}" {
			break
		}
	}
	to = from + 1
	if strings.HasSuffix(p.lines[from].text, "{") {
		for p.lines[to-1].text != "}" || p.lines[to-1].depth != p.lines[from].depth {
			to++
		}
	}
	if topLevel {
		to++ // the blank line
	}
	return from, to
}

func (p *program) addFunction(author string) {
	_, at := p.somewhere(true)
	p.lines = slices.Insert(p.lines, at, p.function(author)...)
}

func (p *program) addStatements(author string) {
	at, _ := p.somewhere(false)
	p.insert(at, p.statements(author, p.lines[at].depth, 1+p.IntN(3))...)
}

// insert does not put a line in front of its twin, as then the file would be the
// same whichever of the two was new, and the question would have no answer.
func (p *program) insert(at int, lines ...codeLine) {
	if lines[0].text != p.lines[at].text {
		p.lines = slices.Insert(p.lines, at, lines...)
	}
}

func (p *program) replaceStatement(author string) {
	if at, to := p.somewhere(false); to == at+1 {
		if text := p.statement(); text != p.lines[at].text {
			p.lines[at].text, p.lines[at].author = text, author
		}
	}
}

func (p *program) deleteStatement(string) {
	if from, to := p.somewhere(false); p.lines[from].text != "return nil" {
		p.lines = slices.Delete(p.lines, from, to)
	}
}

// copyStatement repeats a line that is somewhere else already.
func (p *program) copyStatement(author string) {
	if from, to := p.somewhere(false); to == from+1 {
		at, _ := p.somewhere(false)
		p.insert(at, codeLine{p.lines[at].depth, p.lines[from].text, author})
	}
}

// wrap puts a statement inside a new condition, which re-indents it.
func (p *program) wrap(author string) {
	from, to := p.somewhere(false)
	depth := p.lines[from].depth
	for i := from; i < to; i++ {
		p.lines[i].depth++
	}
	p.lines = slices.Insert(p.lines, to, codeLine{depth, "}", author})
	p.lines = slices.Insert(p.lines, from, codeLine{depth, "if " + p.name() + "() {", author})
}

// moveFunction calls halfway when the function is cut and not yet pasted.
func (p *program) moveFunction(halfway func()) {
	from, to := p.somewhere(true)
	moved := slices.Clone(p.lines[from:to])
	p.lines = slices.Delete(p.lines, from, to)
	halfway()
	at, _ := p.somewhere(true)
	p.lines = slices.Insert(p.lines, at, moved...)
}

// change makes one of the changes that people and agents both make.
func (p *program) change(author string) {
	pick(p.Rand, []func(string){
		p.addFunction, p.addFunction, p.addStatements, p.addStatements, p.addStatements, p.replaceStatement, p.replaceStatement,
		p.deleteStatement, p.copyStatement, p.wrap, func(string) { p.moveFunction(func() {}) },
	})(author)
}
