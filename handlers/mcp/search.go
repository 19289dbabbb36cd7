package mcp

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/parse/mask"
	"turnlog/search/engine"
	"turnlog/search/query"
	"turnlog/search/results"
	"turnlog/views/display"
)

// SearchArgs are the arguments of search_history.
type SearchArgs struct {
	Query  string `json:"query" jsonschema:"What you remember, as words or a question, or a pasted line. A turn need not have every word. These must hold: \"a phrase\", a OR b, -without, /a regular expression/, and the filters file:PATH tool:NAME branch:NAME agent:NAME session:ID is:error is:starred in:user in:assistant in:tool after:7d before:2026-03-01."`
	Strict bool   `json:"strict,omitempty" jsonschema:"Require every word, as typed."`
	Newest bool   `json:"newest,omitempty" jsonschema:"Sort by time instead of relevance. This requires every word too."`
	Paging
}

// mostHits is more than fit in an answer.
const mostHits = 300

// search gives no total, since that would count turns that are not masked yet.
func (a *answerer) search(args SearchArgs) (string, error) {
	q, err := query.Parse(strings.ReplaceAll(args.Query, query.Redacted, " "), time.Now(), query.Options{Strict: args.Strict, Newest: args.Newest})
	if err != nil {
		return "", Mistake(err.Error())
	}
	if !q.Seeks() {
		return "", Mistake("Give at least one word or filter to look for, besides any to leave out.")
	}
	limit, offset := args.Paging.bounds()
	request := engine.Request{Query: q, Offset: offset, Limit: min(limit, mostHits) + 1, Within: a.visible.holds}
	found, err := a.lib.Engine.SearchRedacted(a.ctx, request, a.redact)
	if err != nil {
		return "", err
	}

	order := "best first"
	if q.Newest {
		order = "newest first"
	}
	p := a.newPage(args.Budget, "Matching turns in sessions of %s, %s. Read around one with %s.", a.Scope, order, readTool)
	notes := slices.Clone(q.Notes)
	for _, word := range found.Query.Corrections() {
		notes = append(notes, fmt.Sprintf("No turn has %s, so this is a search for %s.", named(word.Text), named(word.Correction)))
	}
	if len(notes) > 0 {
		p.line(parse.Excerpt(strings.Join(notes, " "), 300))
	}
	if q.Excludes() {
		p.line("A word after a dash leaves turns out. To search for it, put it in double quotes.")
	}
	text, err := p.list(args.Paging, "Nothing matches. Try other words, or the start of one.", func(index int) (string, error) {
		if index-offset >= len(found.Hits) {
			return "", nil
		}
		return a.describeHit(found.Hits[index-offset])
	})
	if found.TimedOut {
		text += "The search ran out of time, so turns may be missing. Narrow it with a word or a filter.\n"
	}
	return text, err
}

func (a *answerer) describeHit(hit results.Hit) (string, error) {
	redacted, err := a.redact(hit.Session)
	if err != nil {
		return "", err
	}
	where := fmt.Sprintf("turn %d, item %d, %s", hit.Turn, hit.Seq, hit.Role)
	if hit.Seq == 0 {
		where = fmt.Sprintf("turn %d, %s", hit.Turn, query.Title)
	}
	where += ", " + display.Timestamp(hit.Time)
	if len(hit.Missing) > 0 {
		where += ", without " + named(strings.Join(hit.Missing, " "))
	}
	snippet := strings.ReplaceAll(hit.Snippet.Text, query.Redacted, mask.Placeholder)
	return fmt.Sprintf("%s\n%s\n%s\n%s", a.about(&masked{entry: hit.Session, facts: *redacted.Fields}), where, a.link(hit.Session, hit.Turn, hit.Seq), brief(snippet, briefToolBytes)), nil
}
