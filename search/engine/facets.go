package engine

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/results"
)

// facetChecks bounds the turns that are read only to learn whether an agent or project has a hit.
const facetChecks = 48

// addFacets lists the agents, projects and months that have hits. Where it would
// take too long to tell, it lists those that may.
func (x *executor) addFacets(page *results.Page) {
	agents, projects := x.agents(), x.projects()
	x.confirm(agents.bySession, len(agents.values))
	x.confirm(projects.bySession, len(projects.values))
	perSession := make([]int64, len(x.slots.Sessions))
	months := map[string]bool{}
	var monthStart, monthEnd int64 // neighbouring slots are mostly of one month
	for slot := range x.matches.may.EachSet() {
		turn := &x.slots.Turns[slot]
		if perSession[turn.Session]++; x.complete.sure.Test(slot) {
			perSession[turn.Session] += int64(len(x.slots.Turns)) // worth more than all doubtful and partial hits
		}
		if turn.Unix < monthStart || turn.Unix >= monthEnd {
			year, month, _ := time.Unix(turn.Unix, 0).Date()
			start := time.Date(year, month, 1, 0, 0, 0, 0, time.Local)
			monthStart, monthEnd = start.Unix(), start.AddDate(0, 1, 0).Unix()
			months[start.Format("2006-01")] = true
		}
	}
	page.Agents, page.Projects = agents.mostFrequent(perSession), projects.mostFrequent(perSession)
	page.Months = slices.Sorted(maps.Keys(months))
	slices.Reverse(page.Months)
}

// confirm reads the candidates of those values that have no sure hit, if they are few.
func (x *executor) confirm(bySession []int32, values int) {
	if x.matches.sure.Equal(x.matches.may) {
		return
	}
	confirmed := make([]bool, values)
	for slot := range x.matches.sure.EachSet() {
		confirmed[bySession[x.slots.Turns[slot].Session]] = true
	}
	var open []uint
	for slot := range x.matches.may.EachSet() {
		if !confirmed[bySession[x.slots.Turns[slot].Session]] {
			if open = append(open, slot); len(open) > facetChecks {
				return
			}
		}
	}
	x.settle(open)
}

// facet has one value for each session, by number, so that a search need not
// visit the sessions themselves.
type facet[V comparable] struct {
	values    []V
	bySession []int32
}

func facetOf[V comparable](view *index.View, value func(*catalog.Session) V) func() facet[V] {
	return sync.OnceValue(func() (f facet[V]) {
		numbers := map[V]int32{}
		f.bySession = make([]int32, 0, len(view.Slots().Sessions))
		for _, s := range view.Slots().Sessions {
			number, seen := numbers[value(s)]
			if !seen {
				number = int32(len(f.values))
				numbers[value(s)], f.values = number, append(f.values, value(s))
			}
			f.bySession = append(f.bySession, number)
		}
		return f
	})
}

// mostFrequent lists the values that have hits. Of equals, the one with the latest session comes first.
func (f facet[V]) mostFrequent(perSession []int64) []V {
	perValue := make([]int64, len(f.values))
	for i, count := range perSession {
		perValue[f.bySession[i]] += count
	}
	var found []V
	counts := map[V]int64{}
	for i, count := range perValue {
		if count > 0 && f.values[i] != *new(V) {
			found, counts[f.values[i]] = append(found, f.values[i]), count
		}
	}
	slices.SortStableFunc(found, func(a, b V) int { return cmp.Compare(counts[b], counts[a]) })
	return found
}
