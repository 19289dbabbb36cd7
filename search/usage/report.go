package usage

import (
	"context"
	"slices"
	"strings"

	"turnlog/search/catalog"
	"turnlog/search/facts"
)

// Query chooses what a report covers. An empty filter lets everything through.
type Query struct {
	Period                Period
	Agent, Project, Model string
	Sessions              int // how many of the costliest to list
}

// Report is the usage of a period. The counts and costs of each list add up to Total,
// unless the Query cut Sessions short. Its JSON form is what /api/usage answers.
type Report struct {
	// From and To are the first and last day. Where the Query left one open it
	// is that of the data, and To is today at the earliest.
	From     string `json:"from"`
	To       string `json:"to"`
	TimeZone string `json:"timeZone"` // as it is called now: "CET"

	PricesAsOf string `json:"pricesAsOf"`
	PriceFile  string `json:"priceFile"`
	Mistake    error  `json:"-"`          // that of the Prices, which leaves every response unpriced
	Unfinished bool   `json:"unfinished"` // some transcripts have not been read yet

	Total    Totals `json:"total"`
	Days     []Row  `json:"days"`   // in order, without the idle ones
	Months   []Row  `json:"months"` // likewise
	Models   []Row  `json:"models"` // this list and the next three start with the costliest
	Projects []Row  `json:"projects"`
	Agents   []Row  `json:"agents"`
	Sessions []Row  `json:"sessions"` // each with its sub-agents
	// SessionCount is how many Sessions there would be, uncut.
	SessionCount int   `json:"sessionCount"`
	Unpriced     []Gap `json:"unpriced"`
}

// Row is one day, month, model, project, agent or session.
type Row struct {
	Name  string `json:"name"`            // a date or an id; empty if the transcripts give none
	Label string `json:"label,omitempty"` // an agent's name as people write it, a session's title, or what tells a project from its namesakes
	Key   string `json:"key,omitempty"`   // a project's
	// These are a session's.
	Agent        string `json:"agent,omitempty"`
	Project      string `json:"project,omitempty"`
	ProjectLabel string `json:"-"`
	URL          string `json:"url,omitempty"`
	Totals
}

// Report adds up a period. It reads the facts of every session, since a response in the period
// may be the copy of one that was made before it.
func (r *Reporter) Report(ctx context.Context, q Query) (*Report, error) {
	unfinished, c := !r.lib.Status().Searchable, r.lib.Snapshot()
	defer r.release.Reset(releaseDelay)
	var sessions []sessionUsage
	err := facts.Each(ctx, r.lib, c, func(s *catalog.Session, f *facts.Session) {
		sessions = append(sessions, newSessionUsage(s, f))
	})
	if err != nil {
		return nil, err
	}
	sortByOrigin(c, sessions)
	dropRepeatsOfSubAgents(c, sessions)

	t := newReportBuilder(q, c, r.Prices(), newDeduplicator(sessions))
	for _, u := range sessions {
		t.addSession(u, c.Top(u.Session))
	}
	report := t.report()
	report.Unfinished = unfinished
	return report, nil
}

// Groupings are the names of a report's lists.
var Groupings = []string{"day", "month", "model", "project", "agent", "session"}

// By returns the list that one of the Groupings names.
func (r *Report) By(grouping string) []Row {
	return [][]Row{r.Days, r.Months, r.Models, r.Projects, r.Agents, r.Sessions}[slices.Index(Groupings, grouping)]
}

// maxDailyDays is how many days still make a chart or table that one can take in.
const maxDailyDays = 100

// Step is "day", or "month" for a period that has too many days to show each.
func (r *Report) Step() string {
	first, _, _ := Period{}.readDays(r.From)
	if _, last, _ := (Period{}).readDays(r.To); last-first < maxDailyDays {
		return "day"
	}
	return "month"
}

func matchesFilter(filter, value string) bool {
	return filter == "" || strings.EqualFold(filter, value)
}
