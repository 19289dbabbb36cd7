package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// MaxBytes is the longest query.
const MaxBytes = 16 << 10

// ErrTooLong is the only error of Parse.
var ErrTooLong = fmt.Errorf("the query is longer than %d KB: search for a part of it", MaxBytes>>10)

// Parse reads a query. Whatever is typed or pasted is one. Dates count from
// now, in its time zone.
func Parse(text string, now time.Time, options Options) (*Query, error) {
	if len(text) > MaxBytes {
		return nil, ErrTooLong
	}
	p := parser{Query: &Query{Text: strings.ToValidUTF8(text, "\uFFFD"), Options: options}, now: now}
	tokens := tokenize(p.Text)
	first, last := bodyOf(tokens)
	body, filters := "", slices.Concat(tokens[:first], tokens[last:])
	if first < last {
		body = strings.TrimSpace(p.Text[tokens[first].start:tokens[last-1].end])
	}
	if expression := p.readRegexp(body); expression != nil {
		p.add(Condition{Term: expression, text: body}, Reading{Kind: "regexp", Text: body[1 : len(body)-1]})
		p.addAll(filters)
	} else {
		p.addAll(tokens)
	}
	p.finish()
	p.chooseWords()
	p.findLines(tokens)
	p.findReferences(tokens)
	p.literal = p.literalForm(body, filters)
	if p.Typing && p.IsRegexp() {
		p.Clauses, p.Words, p.Postponed = []Clause{{}}, nil, true
	}
	return p.Query, nil
}

// bodyOf returns the range of the tokens between the filters at either end.
func bodyOf(tokens []token) (first, last int) {
	last = len(tokens)
	for last > 0 && tokens[last-1].key != "" {
		last--
	}
	for first < last && tokens[first].key != "" {
		first++
	}
	return first, last
}

type parser struct {
	*Query
	now       time.Time
	or        bool // the next condition is an alternative to the last
	in, notIn Scope
	symbols   []string // punctuation that stood alone
}

// readRegexp returns nil unless the text is meant as a regular expression.
func (p *parser) readRegexp(text string) Term {
	if len(text) < len("/x/") || text[0] != '/' || text[len(text)-1] != '/' {
		return nil
	}
	pattern := text[1 : len(text)-1]
	if strings.Contains(pattern, "/") && !strings.ContainsAny(pattern, `\[]()*+?^$|{}`) {
		return nil // a path, such as /usr/local/
	}
	expression, err := newExpression(pattern)
	if err != nil {
		p.Notes = append(p.Notes, "Read as words, since it is not a regular expression: "+err.Error()+".")
		return nil
	}
	return expression
}

func (p *parser) addAll(tokens []token) {
	for _, t := range tokens {
		switch {
		case t.raw == "OR" && len(p.Clauses) > 0 && !p.or:
			p.or = true
		case t.key != "":
			p.addFilter(t)
		default:
			p.addText(t)
		}
	}
}

func (p *parser) addText(t token) {
	var term *phrase
	kind := "word"
	switch {
	case t.quoted:
		term, kind = newPhrase(t.value, t.unclosed && !t.negated), "phrase"
	case t.negated:
		term = newWord(t.value, true)
	default:
		term = newWord(t.value, false)
	}
	value := strings.TrimSpace(t.value)
	switch {
	case term != nil:
		c := Condition{Term: term, Negated: t.negated, text: value, plain: !t.quoted, last: t.end == len(p.Text)}
		p.add(c, Reading{Kind: kind, Text: value})
	case t.quoted && value != "":
		p.add(Condition{Term: newSymbols(value), Negated: t.negated, text: value}, Reading{Kind: kind, Text: value})
	case value != "":
		p.symbols = append(p.symbols, value)
	}
}

func (p *parser) addFilter(t token) {
	if strings.TrimSpace(t.value) == "" {
		if t.end < len(p.Text) { // not half typed, but prose: "before: it crashed"
			p.addText(token{value: t.raw})
		}
		return
	}
	filter, err := newFilter(t.key, t.value, t.quoted && !t.unclosed, p.now)
	if err != nil {
		p.Notes = append(p.Notes, fmt.Sprintf("%s is read as words: %v.", t.raw, err))
		p.addText(token{value: t.raw})
		return
	}
	reading := Reading{Kind: t.key, Text: t.value, Negated: t.negated}
	if t.key == "is" {
		reading.Text = filter.value
	}
	if t.key != "in" {
		p.add(Condition{Filter: filter, Negated: t.negated}, reading)
		return
	}
	if t.negated {
		p.notIn |= scopeNamed(filter.value)
	} else {
		p.in |= scopeNamed(filter.value)
	}
	reading.Text, reading.Or, p.or = filter.value, p.or, false
	p.readings = append(p.readings, reading)
}

func (p *parser) add(c Condition, reading Reading) {
	reading.Negated, reading.Or = c.Negated, p.or
	p.readings = append(p.readings, reading)
	clause := slices.IndexFunc(p.Clauses, func(earlier Clause) bool { return rivals(earlier, c) })
	if p.or {
		clause = len(p.Clauses) - 1
	}
	if clause < 0 {
		p.Clauses = append(p.Clauses, Clause{c})
	} else {
		p.Clauses[clause] = append(p.Clauses[clause], c)
	}
	p.or = false
}

// rivals reports whether c asks for another agent, project or the like than a
// clause does. A turn has only one as a rule, so `agent:a agent:b` means either.
func rivals(clause Clause, c Condition) bool {
	if c.Filter == nil || c.Filter.On() != Sessions && c.Filter.Name != "branch" {
		return false
	}
	return !c.Negated && !slices.ContainsFunc(clause, func(other Condition) bool {
		return other.Negated || other.Filter == nil || other.Filter.Name != c.Filter.Name
	})
}

func (p *parser) finish() {
	p.or = false
	p.Scopes = p.scopes()
	if !p.wants() && !p.Excludes() {
		// Beside words, "->" or "|" is noise. Alone, it is what is sought.
		for _, symbols := range p.symbols {
			p.add(Condition{Term: newSymbols(symbols), text: symbols}, Reading{Kind: "phrase", Text: symbols})
		}
	}
	if !p.wants() && p.Scopes != AllScopes {
		p.Clauses = append(p.Clauses, Clause{{Filter: &Filter{Name: "in", scopes: p.Scopes}}})
	}
}

func (p *parser) scopes() Scope { return cmp.Or(p.in, AllScopes) &^ p.notIn }

func (p *parser) wants() bool {
	return slices.ContainsFunc(p.conditions(), func(c Condition) bool { return c.Term != nil && !c.Negated })
}

// literalForm quotes the body if syntax in it may have been unintended, and
// otherwise the whole text, since the filters may have been.
func (p *parser) literalForm(body string, filters []token) string {
	if len(p.readings) == 0 || len(p.readings) == 1 && !p.readings[0].Negated && p.readings[0].Kind != "regexp" {
		return ""
	}
	if !p.Excludes() && !p.IsRegexp() {
		body, filters = p.Text, nil
	}
	literal := `"` + strings.Join(strings.Fields(strings.Map(spaceForQuote, body)), " ") + `"`
	for _, filter := range filters {
		literal += " " + filter.raw
	}
	return literal
}
