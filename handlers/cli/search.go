package cli

import (
	"fmt"
	"net/url"
	"runtime"
	"strconv"
	"strings"

	"turnlog/handlers/api"
	"turnlog/search/query"
	"turnlog/views/display"
)

type searchCommand struct {
	Query  []string `arg:"" sep:"none" help:"What you would type into the site's search box."`
	Limit  int      `default:"20" placeholder:"N" help:"Print at most this many turns: ${default} unless you say."`
	Offset int      `placeholder:"N" help:"Skip this many first."`
	Strict bool     `help:"Require every word, as typed."`
	Newest bool     `help:"Sort by time instead of relevance. This requires every word too."`
	JSON   bool     `help:"Print what /api/search answers."`
}

func (searchCommand) Help() string {
	return `Whatever is not a flag listed here is part of the query, dashes and all. So is everything after --.

Examples:

	turnlog search why did the hook fire twice
	turnlog search --strict retry back
	turnlog search '"exit code 2"' agent:codex after:7d
	turnlog search git push --force
	turnlog search --json --limit 100 '/timeout \d+ms/'`
}

func (c *searchCommand) text() string { return strings.Join(c.Query, " ") }

func (c *searchCommand) Validate() error {
	switch {
	case len(c.text()) > query.MaxBytes:
		return query.ErrTooLong
	case c.Limit < 1 || c.Limit > api.MaxLimit:
		return fmt.Errorf("--limit must be from 1 to %d", api.MaxLimit)
	case c.Offset < 0 || c.Offset > api.MaxOffset:
		return fmt.Errorf("--offset must be from 0 to %d", api.MaxOffset)
	}
	return nil
}

func (c *searchCommand) Run(g *globals) error {
	in, err := g.instance()
	if err != nil {
		return err
	}
	params := url.Values{"q": {c.text()}, "limit": {strconv.Itoa(c.Limit)}, "offset": {strconv.Itoa(c.Offset)}}
	if c.Newest {
		params.Set("sort", "newest")
	}
	if c.Strict {
		params.Set("strict", "1")
	}
	var found api.Results
	links, err := askFor(in, "/api/search?"+params.Encode(), &found)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(found)
	}
	out := newOutput()
	for i, hit := range found.Results {
		if hit.Weak && (i == 0 || !found.Results[i-1].Weak) {
			out.line("%s\n", out.style(faint, "Weaker matches:"))
		}
		about := display.Join(hit.Agent, hit.Project, display.Timestamp(hit.Timestamp), fmt.Sprint("turn ", hit.Turn), hit.Role)
		if hit.Version != "" {
			about = display.Join(about, "earlier version")
		}
		out.line("%s  %s", out.style(bold, hit.Title), out.style(faint, about))
		out.line("  %s", snippet(out, hit))
		if len(hit.Missing) > 0 {
			out.line("  %s", out.style(faint, "Without: "+strings.Join(hit.Missing, ", ")))
		}
		out.line("  %s\n", links.URL()+hit.URL)
	}
	if err := out.finish(); err != nil {
		return err
	}
	c.explain(found)
	if len(found.Results) > 0 {
		links.hint()
	}
	return nil
}

func snippet(out *output, hit api.Result) markedUp {
	var text markedUp
	end := 0
	for _, mark := range hit.Marks {
		if mark[0] < end || mark[1] < mark[0] || mark[1] > len(hit.Snippet) {
			break
		}
		text += markedUp(oneLine(hit.Snippet[end:mark[0]])) + out.style(highlight, hit.Snippet[mark[0]:mark[1]])
		end = mark[1]
	}
	return text + markedUp(oneLine(hit.Snippet[end:]))
}

// explain says how many turns match, and every reason why one may be missing.
func (c *searchCommand) explain(found api.Results) {
	total := display.Count(found.Total, "matching turn")
	if !found.Exact {
		total = "At least " + total
	}
	switch complete := display.Count(found.Complete, "turn"); {
	case found.Complete == found.Total:
	case found.Complete == 0:
		total = "These are the closest turns: none was found with every word"
	case found.CompleteExact:
		total = complete + " with every word, and others with some"
	default:
		total = "At least " + complete + " with every word, and others with some"
	}
	for _, word := range found.Corrections {
		say("No turn has %s, so this is a search for %s.", word.Typed, word.Searched)
	}
	switch {
	case found.More:
		say("%s. Add --offset %d for the next ones.", total, c.Offset+len(found.Results))
	case found.Total > 0:
		say("%s.", total)
	default:
		say("Nothing matches: %s", c.text())
	}
	for _, note := range found.Notes {
		say("%s", note)
	}
	if found.Literal != "" {
		say("A word after a dash leaves turns out. To search for the text itself: turnlog search %s", display.ShellQuote(found.Literal, runtime.GOOS == "windows"))
	}
	if found.TimedOut {
		say("The search ran out of time, so turns may be missing. Narrow it with a word or a filter.")
	}
	if found.Unfinished {
		say("The index is unfinished, so turns may be missing.")
	}
}
