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

// Query is a search. A turn matches if it holds one of the Lines, or if every
// clause holds for it and it has enough of the Words: see Role.
type Query struct {
	Text string
	Options
	Clauses []Clause
	Words   []Word
	Lines   []Line
	// References are the hashes and pull requests' addresses among the words. The turn that made one counts as having the Words.
	References []*Filter
	// Scopes are the kinds of item in which terms count.
	Scopes Scope
	// Postponed says that a regular expression was left out, because of Typing.
	Postponed bool
	// Notes say why something that looks like syntax was read as text.
	Notes []string

	readings []Reading
	literal  string
}

// Options say how to read a query.
type Options struct {
	Strict bool // every word must occur as typed
	Newest bool // sort by time alone, which takes every word too
	// Typing says that more may follow, so a slow search is not worth starting.
	Typing bool
}

// NeedsAll reports whether every word must occur as typed.
func (o Options) NeedsAll() bool { return o.Strict || o.Newest }

// Clause holds if any of its conditions does.
type Clause []Condition

// Condition is a term or a filter, never both.
type Condition struct {
	Term    Term
	Filter  *Filter
	Negated bool

	text  string // of the term
	plain bool   // it is not quoted
	last  bool   // nothing follows it, not even a space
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
func (q *Query) Empty() bool { return len(q.Clauses) == 0 && len(q.Words) == 0 }

// Seeks reports whether the query asks for anything, and does not only leave out words or facts.
func (q *Query) Seeks() bool {
	return len(q.Words) > 0 || slices.ContainsFunc(q.conditions(), func(c Condition) bool {
		return c.Filter != nil && (!c.Negated || c.Filter.On() != Facts)
	})
}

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

// Optional counts the words that a turn need not have.
func (q *Query) Optional() (count int) {
	for _, w := range q.Words {
		if w.Role == Optional {
			count++
		}
	}
	return count
}

// Corrections lists the words that are searched for in another spelling.
func (q *Query) Corrections() []Word {
	return slices.DeleteFunc(slices.Clone(q.Words), func(w Word) bool { return w.Correction == "" })
}

// Marked lists the terms whose matches are shown.
func (q *Query) Marked() []Term {
	var terms []Term
	for _, w := range q.Words {
		if w.IsMarked() {
			terms = append(terms, w.Term)
		}
	}
	return terms
}

// AnyMarked returns the query for turns that have something to mark. For a
// query of filters alone, that is q itself.
func (q *Query) AnyMarked() *Query {
	if len(q.Words) == 0 {
		return q
	}
	either := &Query{Text: q.Text, Clauses: []Clause{nil}, Scopes: q.Scopes}
	for _, term := range q.Marked() {
		either.Clauses[0] = append(either.Clauses[0], Condition{Term: term})
	}
	for _, line := range q.Lines {
		either.Lines = append(either.Lines, Line{Term: line.Term, Scopes: line.Scopes})
	}
	return either
}

// Looks reports whether any of the query's terms or lines counts in an item.
func (q *Query) Looks(item *parse.Item) bool {
	return q.Scopes.Has(item) || slices.ContainsFunc(q.Lines, func(l Line) bool { return l.Scopes.Has(item) })
}

// SelectsItems reports whether a filter of the query asks for certain items.
func (q *Query) SelectsItems() bool {
	return slices.ContainsFunc(q.conditions(), func(c Condition) bool { return c.Filter != nil && c.Filter.On() == Facts })
}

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
	{"retry back", "Turns with these words or other forms of them, the best first. Three letters also match the start of a word"},
	{"why did the hook fire twice", "Ask in your own words: a turn need not have them all"},
	{"src/cart.js", "These parts together and in order. Any part finds the whole, as user finds getUserName"},
	{`"exit code 1"`, "A phrase"},
	{"test -flaky", "Without the whole word flaky"},
	{"timeout OR deadline", "Either word"},
	{`/timeout \d+ms/`, "A regular expression, which also finds the middle of a word"},
	{"fix in:user", "Only in prompts; also in:assistant, in:thought and in:tool"},
	{"is:error tool:bash", "Turns with a failure and a call of this tool"},
	{"file:README.md", "Turns that read or changed a file"},
	{"commit:9f3c2ab OR pr:42", "The turn that made a commit or opened a pull request. A pasted hash or address finds it too"},
	{"agent:claude after:7d", "One agent in the last week; also project:, session:, branch:, model: and before:"},
}
