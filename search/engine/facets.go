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

const maxFacets = 12

// addFacets lists the agents, projects and months of the matches known so far.
func (x *executor) addFacets(page *results.Page) {
	perSession := make([]int32, len(x.slots.Sessions))
	months := map[string]bool{}
	var monthStart, monthEnd int64 // neighbouring slots are mostly of one month
	for slot := range x.matched[anywhere].EachSet() {
		turn := &x.slots.Turns[slot]
		perSession[turn.Session]++
		if turn.Unix < monthStart || turn.Unix >= monthEnd {
			year, month, _ := time.Unix(turn.Unix, 0).Date()
			start := time.Date(year, month, 1, 0, 0, 0, 0, time.Local)
			monthStart, monthEnd = start.Unix(), start.AddDate(0, 1, 0).Unix()
			months[start.Format("2006-01")] = true
		}
	}
	page.Agents, page.Projects = x.agents().mostFrequent(perSession), x.projects().mostFrequent(perSession)
	page.Months = slices.Sorted(maps.Keys(months))
	slices.Reverse(page.Months)
	page.Months = page.Months[:min(len(months), maxFacets)]
}

// facet has one value for each session, by number, so that a search need not
// visit the sessions themselves.
type facet struct {
	values    []string
	bySession []int32
}

func facetOf(view *index.View, value func(*catalog.Session) string) func() facet {
	return sync.OnceValue(func() (f facet) {
		numbers := map[string]int32{}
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

func (f facet) mostFrequent(perSession []int32) []string {
	perValue := make([]int32, len(f.values))
	for i, count := range perSession {
		perValue[f.bySession[i]] += count
	}
	counts := map[string]int32{}
	for i, count := range perValue {
		if count > 0 && f.values[i] != "" {
			counts[f.values[i]] = count
		}
	}
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	return values[:min(len(values), maxFacets)]
}
