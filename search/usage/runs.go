package usage

import (
	"cmp"
	"context"
	"strings"

	"turnlog/search/catalog"
)

// Query chooses what a report covers. An empty filter lets everything through.
type Query struct {
	Period                Period
	Agent, Project, Model string
	Within                func(*catalog.Session) bool
	Sessions              int // how many of the costliest to list
}

// Filter returns a test for the sessions that the query covers.
func (q Query) Filter(c *catalog.Snapshot) func(*catalog.Session) bool {
	inProject := c.InProject(q.Project)
	return func(s *catalog.Session) bool {
		return (matchesFilter(q.Agent, s.Agent) || matchesFilter(q.Agent, s.AgentLabel)) && inProject(s) && (q.Within == nil || q.Within(s))
	}
}

func matchesFilter(filter, value string) bool {
	return filter == "" || strings.EqualFold(filter, value)
}

// run is consecutive responses of one session, day and model, which go into the same rows.
type run struct {
	session, top *catalog.Session // top is the one in whose row they go
	sharesRow    bool             // with other sessions
	day          Day
	firstUnix    int64
	model        *model
	needs        kindSet
	Totals
}

// eachRun visits the responses that a query covers, each once. It goes through those of every
// session, since a response in the period may be the copy of one that was made before it.
func (r *Reporter) eachRun(ctx context.Context, q Query, prices *Prices, visit func(*run)) (*catalog.Snapshot, error) {
	c, sessions, err := r.responses.current(ctx, r.lib)
	if err != nil {
		return nil, err
	}
	sessions = withoutRepeatsOfSubAgents(c, sessions)

	withSubAgents := map[*catalog.Session]bool{}
	for _, u := range sessions {
		if u.descent > 0 && c.Top(u.Session) != u.Session {
			withSubAgents[c.Top(u.Session)] = true
		}
	}

	known := map[string]*model{}
	modelOf := func(id string) *model {
		if known[id] == nil {
			known[id] = new(prices.model(id))
		}
		return known[id]
	}
	var current run
	wanted, wantedModel := q.Filter(c), prices.model(q.Model).name
	finish := func() {
		if current.model != nil && matchesFilter(wantedModel, current.model.name) {
			visit(&current)
		}
		current.model = nil
	}
	counted, days := newDeduplicator(sessions), calendar{zone: q.Period.zone}
	var models []*model // of one session, once it is known to be wanted
	for _, u := range sessions {
		s, isWanted := u.Session, true
		models = models[:0]
		for n := range u.responses {
			response := &u.responses[n]
			if !hasCounts(response) && !isUncounted(response) || !counted.first(u, n) || !isWanted {
				continue
			}
			on := days.day(response.Unix)
			if !q.Period.holds(on) {
				continue
			}
			if len(models) == 0 {
				if isWanted = wanted(s); !isWanted {
					continue
				}
				for _, id := range u.models {
					models = append(models, modelOf(id))
				}
			}
			m := models[response.Model]
			if isUncounted(response) && m.name == "" {
				m = modelOf(cmp.Or(s.Models()...)) // rather than a row with nothing in it
			}
			if on != current.day || m != current.model {
				finish()
				current = run{session: s, top: c.Top(s), day: on, firstUnix: response.Unix, model: m}
				current.sharesRow = withSubAgents[current.top]
			}
			current.needs |= current.count(response, m)
		}
		finish()
	}
	return c, nil
}

// SessionDay names one day of a session.
type SessionDay struct {
	Session *catalog.Session
	Day     Day
}

// Compare orders by day, and then by session.
func (a SessionDay) Compare(b SessionDay) int {
	return cmp.Or(cmp.Compare(a.Day, b.Day), strings.Compare(a.Session.Key, b.Session.Key))
}

// DayTotals is what a session and its sub-agents took on one day.
type DayTotals struct {
	FirstUnix int64 // when one of the responses was made
	Totals
}

// BySessionAndDay splits the Total of a query's Report. It also returns the snapshot that the sessions are from.
func (r *Reporter) BySessionAndDay(ctx context.Context, q Query) (map[SessionDay]*DayTotals, *catalog.Snapshot, error) {
	all := map[SessionDay]*DayTotals{}
	c, err := r.eachRun(ctx, q, r.Prices(), func(part *run) {
		at := SessionDay{part.top, part.day}
		totals := all[at]
		if totals == nil {
			totals = &DayTotals{FirstUnix: part.firstUnix}
			all[at] = totals
		}
		totals.add(&part.Totals)
	})
	for _, totals := range all {
		totals.finish()
	}
	return all, c, err
}
