package usage

import (
	"context"
	"slices"
)

// Report is the usage of a period. The counts and costs of each list add up to Total,
// unless the Query cut Sessions short. Its JSON form is what /api/usage answers.
type Report struct {
	Dates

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

	lowerBoundSessions int // among those of SessionCount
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

// Report adds up a period.
func (r *Reporter) Report(ctx context.Context, q Query) (*Report, error) {
	unfinished, t := !r.lib.Status().Searchable, newReportBuilder(q, r.Prices())
	if _, err := r.eachRun(ctx, q, t.prices, t.addRun); err != nil {
		return nil, err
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

// After counts the rows of a list that follow its first few, those that the
// Query cut off included, and how many of them have a cost that is a LowerBound.
func (r *Report) After(grouping string, first int) (left, lowerBounds int) {
	count := func(rows []Row) (n int) {
		for i := range rows {
			if rows[i].LowerBound() {
				n++
			}
		}
		return n
	}
	rows := r.By(grouping)
	if grouping == "session" {
		return r.SessionCount - first, r.lowerBoundSessions - count(rows[:first])
	}
	return len(rows) - first, count(rows[first:])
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
