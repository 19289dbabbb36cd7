package usage

import (
	"slices"

	"turnlog/search/catalog"
)

// sessionRows finds the costliest sessions. There may be 100,000, so it forgets each
// of the others as soon as its runs have passed, unless a sub-agent may add to it later.
type sessionRows struct {
	wanted int
	shared map[*catalog.Session]*Totals
	// current is the last session that has a row to itself.
	current   *catalog.Session
	ofCurrent Totals

	best    []*Row
	tooLate *Row // as many rows as are wanted come before it
	next    Row  // a buffer

	count, lowerBounds int // of all sessions
}

// totals returns those that a run goes into.
func (all *sessionRows) totals(r *run) *Totals {
	if r.sharesRow {
		if all.shared[r.top] == nil {
			all.shared[r.top] = new(Totals)
		}
		return all.shared[r.top]
	}
	if all.current != r.top {
		all.rank(all.current, &all.ofCurrent)
		all.current, all.ofCurrent = r.top, Totals{}
	}
	return &all.ofCurrent
}

// rank takes the whole totals of a session, which may be nil.
func (all *sessionRows) rank(s *catalog.Session, totals *Totals) {
	if s == nil {
		return
	}
	if all.count++; totals.LowerBound() {
		all.lowerBounds++
	}
	all.next.Name, all.next.Totals = s.Key, *totals
	if all.next.finish(); all.tooLate != nil && byCost(&all.next, all.tooLate) > 0 {
		return
	}
	all.best = append(all.best, &Row{
		Name: s.Key, Label: s.Title, Agent: s.Agent, Project: s.Project.Name, ProjectLabel: s.Project.Label, URL: s.URL(), Totals: all.next.Totals,
	})
	if len(all.best)/2 > all.wanted {
		slices.SortFunc(all.best, byCost)
		all.best, all.tooLate = all.best[:all.wanted], all.best[all.wanted]
	}
}

// costliest is for when all runs have passed.
func (all *sessionRows) costliest() []Row {
	all.rank(all.current, &all.ofCurrent)
	for s, totals := range all.shared {
		all.rank(s, totals)
	}
	slices.SortFunc(all.best, byCost)
	list := make([]Row, min(all.wanted, len(all.best)))
	for i := range list {
		list[i] = *all.best[i]
	}
	return list
}
