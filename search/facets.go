package search

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

const maxFacets = 12

// addFacets lists the agents, projects and months of the matches known so far.
func (f *finder) addFacets(results *Results) {
	perSession := make([]int32, len(f.catalog.sessions))
	months := map[string]bool{}
	var monthStart, monthEnd int64 // neighbouring slots are mostly of one month
	for slot := range f.matched[anywhere].EachSet() {
		turn := &f.catalog.turns[slot]
		perSession[turn.session]++
		if turn.unix < monthStart || turn.unix >= monthEnd {
			year, month, _ := time.Unix(turn.unix, 0).Date()
			start := time.Date(year, month, 1, 0, 0, 0, 0, time.Local)
			monthStart, monthEnd = start.Unix(), start.AddDate(0, 1, 0).Unix()
			months[start.Format("2006-01")] = true
		}
	}
	agents, projects := map[string]int32{}, map[string]int32{}
	for i, count := range perSession {
		if count > 0 {
			agents[f.catalog.sessions[i].Agent] += count
			projects[f.catalog.sessions[i].Project] += count
		}
	}
	delete(projects, "")
	results.Agents, results.Projects = mostFrequent(agents), mostFrequent(projects)
	results.Months = slices.Sorted(maps.Keys(months))
	slices.Reverse(results.Months)
	results.Months = results.Months[:min(len(months), maxFacets)]
}

func mostFrequent(counts map[string]int32) []string {
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	return values[:min(len(values), maxFacets)]
}
