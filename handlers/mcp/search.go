package mcp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/search/engine"
	"turnlog/search/query"
	"turnlog/search/results"
	"turnlog/views/display"
)

// SearchArgs are the arguments of search_history.
type SearchArgs struct {
	Query  string `json:"query" jsonschema:"A few distinctive words, all of which must occur in one turn; three letters also match the start of a word. Also: \"a phrase\", a OR b, -without, /a regular expression/, and the filters file:PATH tool:NAME branch:NAME agent:NAME is:error is:starred in:user in:assistant in:tool after:7d before:2026-03-01."`
	Newest bool   `json:"newest,omitempty" jsonschema:"Sort by time instead of relevance."`
	Paging
}

// finding goes through the index's hits, and keeps those that hold for the masked text too.
type finding struct {
	*answerer
	query    *query.Query
	request  engine.Request // for the next proposals
	proposed []results.Hit
	last     bool // the index has no further proposals
	deadline time.Time
	timedOut bool
	found    []string
}

func (a *answerer) search(args SearchArgs) (string, error) {
	q, err := query.Parse(args.Query, time.Now())
	if err != nil {
		return "", Mistake(err.Error())
	}
	request := engine.Request{Query: forIndex(q), Newest: args.Newest || rankTells(q), Limit: 32, Within: a.Scope.holds}
	if request.Query.Empty() {
		return "", Mistake("Give at least one word or filter to look for, besides any to leave out.")
	}
	order := "best first"
	if request.Newest {
		order = "newest first"
	}
	p := a.newPage(args.Budget, "Matching turns in sessions of %s, %s. Read around one with %s.", a.Scope, order, readTool)
	if len(q.Notes) > 0 {
		p.line(parse.Excerpt(strings.Join(q.Notes, " "), 300))
	}
	if q.Excludes() {
		p.line("A word after a dash leaves turns out. To search for it, put it in double quotes.")
	}
	f := &finding{answerer: a, query: q, request: request, deadline: time.Now().Add(engine.Deadline)}
	text, err := p.list(args.Paging, "Nothing matches. Try fewer words, or the start of one.", f.entry)
	if f.timedOut {
		text += "The search ran out of time, so turns may be missing. Narrow it with a word or a filter.\n"
	}
	return text, err
}

// entry counts only the hits that are kept, so that an offset tells nothing of the others.
func (f *finding) entry(index int) (string, error) {
	for index >= len(f.found) {
		var err error
		switch {
		case len(f.proposed) == 0 && f.last:
			return "", nil
		case time.Now().After(f.deadline) && len(f.found) > 0 || time.Since(f.deadline) > engine.Deadline:
			f.timedOut = true
			return "", nil
		case len(f.proposed) == 0:
			err = f.propose()
		default:
			err = f.examine(f.proposed[0])
			f.proposed = f.proposed[1:]
		}
		if err != nil {
			return "", err
		}
	}
	return f.found[index], nil
}

func (f *finding) propose() error {
	results, err := f.lib.Engine.Search(f.ctx, f.request)
	if err != nil {
		return err
	}
	f.proposed, f.last, f.timedOut = results.Hits, !results.More || results.TimedOut, results.TimedOut
	f.request.Offset += f.request.Limit
	f.request.Limit *= 2
	return nil
}

func (f *finding) examine(hit results.Hit) error {
	m, err := f.masked(hit.Session)
	if err != nil {
		return err
	}
	turn, err := m.turn(hit.Turn)
	if err != nil {
		return err
	}
	turn.Items = slices.DeleteFunc(turn.Items, isOurs)
	if !m.facts.Untitled && hit.Turn == min(1, hit.Session.Prompts()) {
		turn.Items = append(turn.Items, parse.Item{Type: query.Title, Content: m.facts.Title})
	}
	c := &check{ctx: f.ctx, query: f.query, session: m, turn: &turn}
	if len(turn.Items) == 0 || !c.holds() {
		return nil
	}
	item, snippet := c.best()
	where := fmt.Sprintf("turn %d, item %d, %s", turn.ID, item.Seq, item.Type)
	if item.Type == query.Title {
		where = fmt.Sprintf("turn %d, title", turn.ID)
	}
	f.found = append(f.found, fmt.Sprintf("%s\n%s, %s\n%s\n%s", f.about(m), where,
		display.Timestamp(cmp.Or(item.Timestamp, turn.StartedAt, m.facts.StartedAt)), f.link(hit.Session, turn.ID, item.Seq), brief(snippet, briefToolBytes)))
	return nil
}

// isOurs spots earlier uses of these tools, or every search would find itself.
func isOurs(item parse.Item) bool {
	return item.Type == parse.ToolCall && strings.HasSuffix(item.Name, searchTool) ||
		item.Type == parse.ToolOutput && strings.Contains(item.Content, preface[:strings.IndexByte(preface, '"')])
}
