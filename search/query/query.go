// Package query reads what people type into the search box, and finds it in text.
package query

import (
	"context"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/search/words"
)

// Query is a search. A turn matches if every clause holds for it.
type Query struct {
	Text    string
	Clauses []Clause
	// Scopes are the kinds of item in which terms count.
	Scopes Scope
	// Pasted is set when a query with exclusions may be a command line, such as
	// `go test -race`. A turn that holds it is not excluded.
	Pasted Term
	// Notes say why something that looks like syntax was read as text.
	Notes []string

	readings []Reading
	literal  string
}

// Clause holds if any of its conditions does.
type Clause []Condition

// Condition is a term or a filter, never both.
type Condition struct {
	Term    Term
	Filter  *Filter
	Negated bool
}

// Term is something to find in text: words, a phrase or a regular expression.
type Term interface {
	// Find returns up to limit byte ranges of p.Text, in order. It gives up when
	// ctx ends.
	Find(ctx context.Context, p *Passage, limit int) [][2]int
	// Lookups are ranges of index terms that a matching text must all have.
	// If exact, a text that has them matches.
	Lookups() (lookups []words.Lookup, exact bool)
	// Implies reports whether every text that matches this term is sure to
	// match the other.
	Implies(other Term) bool
}

// Reading is one piece of a query, as it was understood.
type Reading struct {
	Kind    string // "word", "phrase", "regexp" or the name of a filter
	Text    string
	Negated bool
	Or      bool // an alternative to the piece before
}

// Reading says how the query was read.
func (q *Query) Reading() []Reading { return q.readings }

// Empty reports whether there is nothing to search for.
func (q *Query) Empty() bool { return len(q.Clauses) == 0 }

// IsRegexp reports whether the query is a regular expression, which the index
// cannot help with.
func (q *Query) IsRegexp() bool {
	return slices.ContainsFunc(q.readings, func(r Reading) bool { return r.Kind == "regexp" })
}

// Excludes reports whether the query leaves out turns for a word in them.
func (q *Query) Excludes() bool {
	return slices.ContainsFunc(q.conditions(), func(c Condition) bool { return c.Negated && c.Term != nil })
}

// Literal returns the query that searches for this one's text as it stands, or
// "" if that would change nothing.
func (q *Query) Literal() string { return q.literal }

func (q *Query) conditions() []Condition { return slices.Concat(q.Clauses...) }

// Wanted lists the terms that are searched for, as opposed to excluded.
func (q *Query) Wanted() []Term {
	var terms []Term
	for _, c := range q.conditions() {
		if c.Term != nil && !c.Negated {
			terms = append(terms, c.Term)
		}
	}
	return terms
}

// AnyWanted returns the query for turns in which any wanted term occurs. If
// there is none, that is q itself.
func (q *Query) AnyWanted() *Query {
	var either Clause
	for _, term := range q.Wanted() {
		either = append(either, Condition{Term: term})
	}
	if either == nil {
		return q
	}
	return &Query{Text: q.Text, Clauses: []Clause{either}, Scopes: q.Scopes}
}

// Looks reports whether the query's terms count in an item.
func (q *Query) Looks(item *parse.Item) bool { return q.Scopes&ScopeOf(item) != 0 }

// Selects reports whether an item is what one of the query's filters asks for,
// such as the failed call for `is:error`.
func (q *Query) Selects(item *parse.Item) bool {
	for _, c := range q.conditions() {
		if c.Filter != nil && !c.Negated && c.Filter.On() == Facts && slices.ContainsFunc(FactsOf(item), c.Filter.HoldsForFact) {
			return true
		}
	}
	return false
}

// MaxMarks bounds the matches of one term that are marked in one text.
const MaxMarks = 1000

// Find returns the byte ranges of text to mark, in order and apart.
func (q *Query) Find(text string) [][2]int {
	// Marks only adorn a page, so a slow expression must not hold it up.
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	return q.FindIn(ctx, &Passage{Text: text})
}

// FindIn is Find for a passage.
func (q *Query) FindIn(ctx context.Context, p *Passage) [][2]int {
	var found [][2]int
	for _, term := range q.Wanted() {
		found = append(found, term.Find(ctx, p, MaxMarks)...)
	}
	return MergeRanges(found)
}

// MergeRanges sorts ranges, joins those that overlap and drops empty ones.
func MergeRanges(ranges [][2]int) [][2]int {
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	merged := ranges[:0]
	for _, r := range ranges {
		if last := len(merged) - 1; last >= 0 && r[0] <= merged[last][1] {
			merged[last][1] = max(merged[last][1], r[1])
		} else if r[0] < r[1] {
			merged = append(merged, r)
		}
	}
	return merged
}

// With returns the query's text narrowed to an agent, a project or a "month"
// such as 2026-03, in place of any it had.
func (q *Query) With(filter, value string) string {
	replaced, added := []string{filter}, filter+":"+value
	if month, err := time.Parse("2006-01", value); filter == "month" && err == nil {
		replaced, added = []string{"after", "before"}, "after:"+value+" before:"+month.AddDate(0, 1, 0).Format("2006-01")
	} else if filter != "agent" {
		added = filter + `:"` + strings.Map(spaceForQuote, value) + `"`
	}

	text, end := "", 0
	for _, t := range tokenize(q.Text) {
		if t.unclosed {
			text, end = text+q.Text[end:]+`"`, len(q.Text)
		} else if !t.negated && slices.Contains(replaced, t.key) {
			text, end = text+strings.TrimRight(q.Text[end:t.start], " "), t.end
		}
	}
	return strings.TrimSpace(strings.TrimSpace(text+q.Text[end:]) + " " + added)
}

// Examples teach the language.
var Examples = []struct{ Query, Meaning string }{
	{"retry back", "Every word, anywhere in the turn. Three letters also match the start of a word"},
	{"src/cart.js", "These parts together and in order. Any part finds the whole, as user finds getUserName"},
	{`"exit code 1"`, "A phrase"},
	{"test -flaky", "Without the whole word flaky"},
	{"timeout OR deadline", "Either word"},
	{`/timeout \d+ms/`, "A regular expression, which also finds the middle of a word"},
	{"fix in:user", "Only in prompts; also in:assistant, in:thought and in:tool"},
	{"is:error tool:bash", "Turns with a failure and a call of this tool"},
	{"file:README.md", "Turns that read or changed a file"},
	{"agent:claude after:7d", "One agent in the last week; also project:, branch:, model: and before:"},
}
