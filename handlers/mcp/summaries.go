package mcp

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"turnlog/handlers/download"
	"turnlog/parse"
	"turnlog/parse/git"
	"turnlog/search/catalog"
	"turnlog/search/summary"
	"turnlog/search/usage"
	"turnlog/views/display"
	"turnlog/views/report"
)

// BriefArgs are the arguments of brief_session.
type BriefArgs struct {
	Session  string `json:"session" jsonschema:"The session's id, as another tool gave it."`
	MaxBytes int    `json:"max_bytes,omitempty" jsonschema:"Most bytes in the answer, from 3000 to 40000. Default 8000."`
}

func (a *answerer) brief(args BriefArgs) (string, error) {
	m, err := a.session(args.Session)
	if err != nil {
		return "", err
	}
	p := a.newPage(Budget{cmp.Or(args.MaxBytes, report.DefaultBriefBytes)}, "")
	text, _, err := download.Brief(a.ctx, a.summaries, a.secrets, download.BriefRequest{Session: m.entry, Visible: a.visible.holds, BriefOptions: report.BriefOptions{
		MaxBytes: p.budget - p.Len(), Site: a.Site, ReadWith: readTool,
	}})
	return p.String() + text, err
}

// LogArgs are the arguments of work_log.
type LogArgs struct {
	From string `json:"from,omitempty" jsonschema:"The first day: 2026-03-01, 2026-03, 2026, today, yesterday, 7d or all. With neither end, the last 30 days."`
	To   string `json:"to,omitempty" jsonschema:"The last day. A month or a year is included whole."`
	Paging
}

func (a *answerer) log(args LogArgs) (string, error) {
	period, err := usage.ReadPeriod(args.From, args.To, time.Now())
	if err != nil {
		return "", Mistake(err.Error())
	}
	log, err := a.summaries.Log(a.ctx, usage.Query{Period: period, Within: a.visible.holds})
	if err != nil {
		return "", err
	}
	var entries []*summary.Entry
	for _, day := range log.Days {
		for _, project := range day.Projects {
			entries = append(entries, project.Sessions...)
		}
	}
	p := a.newPage(args.Budget, "Work in %s, %s, the latest day first. %s", a.Scope, display.Dates(log.From, log.To), report.Totals(log.Total))
	const wholeWeek = 50 // the budget cuts it sooner
	args.Limit = cmp.Or(args.Limit, wholeWeek)
	return p.list(args.Paging, "There is none.", func(i int) (string, error) {
		if i >= len(entries) {
			return "", nil
		}
		return a.describeEntry(entries[i])
	})
}

func (a *answerer) describeEntry(e *summary.Entry) (string, error) {
	m, err := a.masked(e.Session)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n", display.Timestamp(e.StartedAt), a.about(m))
	if facts := report.Figures(&e.Outcomes); facts != "" {
		out.WriteString(facts + "\n")
	}
	all, _ := e.NewCommits()
	const mostCommits = 12
	commits, left := display.First(all, mostCommits)
	for _, commit := range commits {
		fmt.Fprintf(&out, "commit %s %s\n", named(commit.ShortHash()), named(m.masker.Text(commit.Subject)))
	}
	if left > 0 {
		fmt.Fprintf(&out, "and %s\n", display.Count(left, "more commit"))
	}
	for _, pull := range e.PullRequests {
		fmt.Fprintf(&out, "pull request %s %s\n", named(m.masker.Text(pull.URL)), named(m.masker.Text(pull.Title)))
	}
	return out.String() + a.Site + e.Link + "\n", nil
}

// CommitArgs are the arguments of find_commit.
type CommitArgs struct {
	Commit string `json:"commit" jsonschema:"A commit's hash of seven digits or more, or a pull request's number or address."`
	Paging
}

// findCommit lists the turns that made a commit or opened a pull request, each with the prompt that led to it.
func (a *answerer) findCommit(args CommitArgs) (string, error) {
	text := strings.ToLower(strings.TrimSpace(args.Commit))
	address, _ := git.PullAddress(text)
	number, _ := strconv.Atoi(strings.TrimLeft(text, "#!"))
	if !git.IsHash(text) && address == "" && number <= 0 {
		return "", Mistake("Give a commit's hash of seven digits or more, or a pull request's number or address.")
	}
	var found []made
	for _, s := range a.lib.Snapshot().Sessions() {
		for _, commit := range s.Outcomes().Commits {
			if git.IsHash(text) && git.SameHash(commit.Hash, text) && a.visible.holds(s) {
				found = append(found, made{s, commit.Place, "commit", commit.Hash, commit.Subject})
			}
		}
		for _, pull := range s.Outcomes().PullRequests {
			if url, n := git.PullAddress(strings.ToLower(pull.URL)); n > 0 && (n == number || url == address) && a.visible.holds(s) {
				found = append(found, made{s, pull.Place, "pull request", pull.URL, pull.Title})
			}
		}
	}
	p := a.newPage(args.Budget, "Turns in sessions of %s that made %s.", a.Scope, named(args.Commit))
	return p.list(args.Paging, "There are none. It may have been made by hand, or rewritten since: search for its subject.", func(i int) (string, error) {
		if i >= len(found) {
			return "", nil
		}
		return a.describeMade(found[i])
	})
}

// made is a commit or a pull request.
type made struct {
	session           *catalog.Session
	at                parse.Place
	kind, name, title string
}

func (a *answerer) describeMade(it made) (string, error) {
	m, err := a.masked(it.session)
	if err != nil {
		return "", err
	}
	turn, err := m.turn(it.at.Turn)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s %s %s\n%s\nturn %d, item %d\n%s\nThe turn began with:\n%s",
		it.kind, named(m.masker.Text(it.name)), named(m.masker.Text(it.title)), a.about(m), it.at.Turn, it.at.Seq,
		a.link(it.session, it.at.Turn, it.at.Seq), brief(turn.Items[0].Gist(), briefToolBytes)), nil
}
