package usage

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"turnlog/search/catalog"
	"turnlog/search/projects"
)

// reportBuilder sums responses into the rows of a Report.
type reportBuilder struct {
	Query
	prices *Prices

	total                                  Totals
	days, months, models, projects, agents rows
	sessions                               sessionRows
	// These are of the last run, whose rows the next mostly shares.
	day                                         Day
	model                                       *model
	membership                                  *projects.Membership
	agent                                       string
	ofDay, ofMonth, ofModel, ofProject, ofAgent *Totals

	first, last Day                // of the days that have a row
	needs       map[string]kindSet // by model
	// uncounted is the session that was last entered in each row as lacking counts.
	uncounted map[*Totals]*catalog.Session
}

type rows map[string]*Row

// totals returns those of the row with a heading's name, which it makes if need be.
func (all rows) totals(heading Row) *Totals {
	key := cmp.Or(heading.Key, heading.Name)
	if all[key] == nil {
		all[key] = new(heading)
	}
	return &all[key].Totals
}

func newReportBuilder(q Query, prices *Prices) *reportBuilder {
	return &reportBuilder{
		Query: q, prices: prices,
		days: rows{}, months: rows{}, models: rows{}, projects: rows{}, agents: rows{}, sessions: sessionRows{wanted: q.Sessions, shared: map[*catalog.Session]*Totals{}},
		first: latest, last: earliest, needs: map[string]kindSet{}, uncounted: map[*Totals]*catalog.Session{},
	}
}

func (t *reportBuilder) addRun(r *run) {
	s := r.session
	if t.ofDay == nil || r.day != t.day {
		date := r.day.String()
		t.day, t.ofDay, t.ofMonth = r.day, t.days.totals(Row{Name: date}), t.months.totals(Row{Name: date[:len(date)-len("-01")]})
	}
	if r.model != t.model {
		t.model, t.ofModel = r.model, t.models.totals(Row{Name: r.model.name})
	}
	if s.Membership != t.membership {
		t.membership, t.ofProject = s.Membership, t.projects.totals(projectRow(s.Project))
	}
	if t.ofAgent == nil || s.Agent != t.agent {
		t.agent, t.ofAgent = s.Agent, t.agents.totals(Row{Name: s.Agent, Label: s.AgentLabel})
	}
	for _, row := range [...]*Totals{&t.total, t.ofDay, t.ofMonth, t.sessions.totals(r), t.ofModel, t.ofProject, t.ofAgent} {
		part := r.Totals
		if part.Uncounted > 0 {
			if t.uncounted[row] == s { // a session counts once in each row
				part.Uncounted = 0
			}
			t.uncounted[row] = s
		}
		row.add(&part)
	}
	t.first, t.last = min(t.first, r.day), max(t.last, r.day)
	if r.needs != 0 {
		t.needs[r.model.name] |= r.needs
	}
}

func projectRow(p projects.Project) Row {
	row := Row{Name: p.Name, Key: p.Key}
	if p.Label != p.Name {
		row.Label = p.Label
	}
	return row
}

func (t *reportBuilder) report() *Report {
	t.total.finish()
	costliest := t.sessions.costliest()
	r := &Report{
		Dates:      t.Period.dates(t.first, t.last),
		PricesAsOf: builtin().asOf, PriceFile: t.prices.File, Mistake: t.prices.Mistake,
		Total: t.total, Days: t.days.sorted(byName), Months: t.months.sorted(byName),
		Models: t.models.sorted(byCost), Projects: t.projects.sorted(byCost), Agents: t.agents.sorted(byCost),
		Sessions: costliest, SessionCount: t.sessions.count, lowerBoundSessions: t.sessions.lowerBounds,
		Unpriced: []Gap{},
	}
	for _, row := range r.Models {
		if row.Unpriced > 0 {
			r.Unpriced = append(r.Unpriced, Gap{row.Name, row.Unpriced, t.needs[row.Name].names()})
		}
	}
	return r
}

func (all rows) sorted(order func(a, u *Row) int) []Row {
	for _, row := range all {
		row.finish()
	}
	list := make([]Row, len(all))
	for i, row := range slices.SortedFunc(maps.Values(all), order) {
		list[i] = *row
	}
	return list
}

func byName(a, u *Row) int {
	return cmp.Or(strings.Compare(a.Name, u.Name), strings.Compare(a.Key, u.Key))
}

// byCost ranks what has no price by its tokens.
func byCost(a, u *Row) int {
	if order := cmp.Compare(u.Cost.Value, a.Cost.Value); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(u.Tokens().Value, a.Tokens().Value), byName(a, u))
}
