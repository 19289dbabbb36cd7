package query

import (
	"regexp"
	"slices"
	"strings"
)

// Line is the query's own text as a phrase, since it may have been pasted. A turn
// that holds it matches, whatever in it looks like syntax.
type Line struct {
	Term Term
	// Filters were typed before or after it, and must hold too.
	Filters []Clause
	Scopes  Scope
}

const (
	minLineWords = 4
	// maxLineFilters is how many filters at the end of a query may be a part of its line.
	maxLineFilters = 3
)

// codePunctuation is that of a path or of code, and not of a sentence.
var codePunctuation = regexp.MustCompile(`[/\\=<>(){}\[\]_$@|*]|\pL[.:]+[\pL\pN]|\pN[.:]\pN|^--\pL`)

// findLines tries the text with and without the filters at its ends, since those
// may be typed, added by a link, or pasted like the rest.
func (p *parser) findLines(tokens []token) {
	first, last := bodyOf(tokens)
	if p.Strict {
		hasFilter := slices.ContainsFunc(tokens[first:last], func(t token) bool { return t.key != "" })
		if !hasFilter && !p.IsRegexp() && len(p.Words) > 0 {
			p.addLine(tokens, first, last)
		}
		return
	}
	for end := min(len(tokens), last+maxLineFilters); end >= last; end-- {
		p.addLine(tokens, 0, end)
	}
	if first > 0 {
		p.addLine(tokens, first, last)
	}
}

func (p *parser) addLine(tokens []token, first, end int) {
	own := tokens[first:end]
	excludes := len(p.Words) > 0 && slices.ContainsFunc(own, func(t token) bool { return t.negated && t.key == "" })
	isCode := slices.ContainsFunc(own, func(t token) bool { return !t.quoted && codePunctuation.MatchString(t.value) })
	if len(own) < minLineWords && !excludes && !isCode {
		return
	}
	term := newPhrase(p.Text[own[0].start:own[len(own)-1].end], true)
	if term == nil {
		return
	}
	// Its last word may go on, as a plain word may. But port 808 is not port 8080, nor is -t -test.
	last := term.parts[len(term.parts)-1]
	if last.flag() || last.short() && last.before == "" || strings.Trim(string(last.text), "0123456789") == "" {
		term.prefix = false
	}
	filters := parser{Query: &Query{Text: p.Text}, now: p.now}
	filters.addAll(slices.Concat(tokens[:first], tokens[end:]))
	p.Lines = append(p.Lines, Line{term, filters.Clauses, filters.scopes()})
}
