package usage

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"turnlog/search"
)

// tally is a Report in the making.
type tally struct {
	Query
	prices   *Prices
	calendar calendar
	counted  seen
	known    map[string]*model // by id

	total                              Totals
	days                               map[day]*Totals
	models, projects, agents, sessions rows
	needs                              map[string]kindSet // by model
}

type rows map[string]*Row

// add adds to the row with a heading's name, which it makes if need be.
func (all rows) add(heading Row, totals *Totals) {
	if all[heading.Name] == nil {
		all[heading.Name] = new(heading)
	}
	all[heading.Name].add(totals)
}

func newTally(q Query, prices *Prices, counted seen) *tally {
	q.Model = prices.model(q.Model).name
	return &tally{
		Query: q, prices: prices, calendar: calendar{zone: q.Period.zone}, counted: counted, known: map[string]*model{},
		days: map[day]*Totals{}, models: rows{}, projects: rows{}, agents: rows{}, sessions: rows{}, needs: map[string]kindSet{},
	}
}

func (t *tally) model(id string) *model {
	if t.known[id] == nil {
		t.known[id] = new(t.prices.model(id))
	}
	return t.known[id]
}

// run is consecutive responses of one day and model, which go into the same rows.
type run struct {
	day   day
	model *model
	needs kindSet
	Totals
}

// addBook counts the responses that no earlier book had. top is the session in
// whose row they go.
func (t *tally) addBook(b book, top *search.Session) {
	s := b.Session
	wanted := (passes(t.Agent, s.Agent) || passes(t.Agent, s.AgentLabel)) && passes(t.Project, s.Project)
	var models []*model
	for _, id := range b.Ledger.Models {
		models = append(models, t.model(id))
	}
	var current run
	for n := range b.Responses {
		r := &b.Responses[n]
		if isEmpty(r) || !t.counted.first(b, n) || !wanted {
			continue
		}
		on := t.calendar.day(r.Unix)
		if !t.Period.holds(on) {
			continue
		}
		if on != current.day || models[r.Model] != current.model {
			t.addRun(s, top, &current)
			current = run{day: on, model: models[r.Model]}
		}
		current.needs |= current.count(r, current.model)
	}
	t.addRun(s, top, &current)
	if wanted {
		t.addUncounted(s, top, b.uncounted())
	}
}

// addUncounted enters a session with missing counts once: under its first model,
// on the first day in the period that misses some.
func (t *tally) addUncounted(s, top *search.Session, starts []int64) {
	id := ""
	if len(s.Models) > 0 {
		id = s.Models[0]
	}
	for _, start := range starts {
		if on := t.calendar.day(start); t.Period.holds(on) {
			t.addRun(s, top, &run{day: on, model: t.model(id), Totals: Totals{Uncounted: 1}})
			return
		}
	}
}

func (t *tally) addRun(s, top *search.Session, r *run) {
	if r.model == nil || !passes(t.Model, r.model.name) {
		return
	}
	if t.days[r.day] == nil {
		t.days[r.day] = &Totals{}
	}
	t.total.add(&r.Totals)
	t.days[r.day].add(&r.Totals)
	t.models.add(Row{Name: r.model.name}, &r.Totals)
	t.projects.add(Row{Name: s.Project}, &r.Totals)
	t.agents.add(Row{Name: s.Agent, Label: s.AgentLabel}, &r.Totals)
	t.sessions.add(Row{Name: top.Key, Label: top.Title, Agent: top.Agent, Project: top.Project, URL: top.URL()}, &r.Totals)
	t.needs[r.model.name] |= r.needs
}

func (t *tally) report() *Report {
	from, to := min(t.Period.today, t.Period.to), max(t.Period.today, t.Period.from)
	days, months := rows{}, rows{}
	for _, d := range slices.Sorted(maps.Keys(t.days)) {
		from, to = min(from, d), max(to, d)
		date := d.String()
		days.add(Row{Name: date}, t.days[d])
		months.add(Row{Name: date[:len(date)-len("-01")]}, t.days[d])
	}
	if t.Period.from != earliest {
		from = t.Period.from
	}
	if t.Period.to != latest {
		to = t.Period.to
	}
	t.total.round()
	r := &Report{
		From: from.String(), To: to.String(), TimeZone: time.Now().In(t.Period.zone).Format("MST"),
		PricesAsOf: builtin().asOf, PriceFile: t.prices.File, Mistake: t.prices.Mistake,
		Total: t.total, Days: days.sorted(byName), Months: months.sorted(byName),
		Models: t.models.sorted(byCost), Projects: t.projects.sorted(byCost), Agents: t.agents.sorted(byCost),
		Sessions: t.sessions.sorted(byCost)[:min(t.Sessions, len(t.sessions))], SessionCount: len(t.sessions),
		Unpriced: []Gap{},
	}
	for _, row := range r.Models {
		if row.Unpriced > 0 {
			r.Unpriced = append(r.Unpriced, Gap{row.Name, row.Unpriced, t.needs[row.Name].names()})
		}
	}
	return r
}

func (all rows) sorted(order func(a, b *Row) int) []Row {
	for _, row := range all {
		row.round()
	}
	list := make([]Row, 0, len(all))
	for _, row := range slices.SortedFunc(maps.Values(all), order) {
		list = append(list, *row)
	}
	return list
}

func byName(a, b *Row) int { return strings.Compare(a.Name, b.Name) }

// byCost ranks what has no price by its tokens.
func byCost(a, b *Row) int {
	if order := cmp.Compare(b.Cost.Value, a.Cost.Value); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(b.Tokens().Value, a.Tokens().Value), byName(a, b))
}
