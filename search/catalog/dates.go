package catalog

import (
	"sort"
	"strings"
	"time"
)

// DateGroup is the sessions that started in one local year, month or day.
type DateGroup struct {
	Date     string       // "2026", "2026-03" or "2026-03-05"
	Count    int          // of sessions
	Groups   []*DateGroup // the months of a year, or the days of a month
	Sessions []*Session   // of a day
}

// StartDate is the local day on which the session started, as in "2026-03-05".
func (s *Session) StartDate() string { return s.StartedAt.Local().Format(time.DateOnly) }

// ByStart orders sessions by when they started, the newest first.
func ByStart(a, b *Session) int {
	if order := b.StartedAt.Compare(a.StartedAt); order != 0 {
		return order
	}
	return strings.Compare(a.Key, b.Key)
}

// GroupByDate groups sessions by year, month and day. They must be sorted ByStart. The days share their slice.
func GroupByDate(sessions []*Session) (years []*DateGroup) {
	for len(sessions) > 0 {
		date := sessions[0].StartDate()
		count := 1 + sort.Search(len(sessions)-1, func(i int) bool { return sessions[1+i].StartDate() != date })
		year := countIn(&years, date[:len(date)-len("-03-05")], count)
		month := countIn(&year.Groups, date[:len(date)-len("-05")], count)
		countIn(&month.Groups, date, count).Sessions, sessions = sessions[:count:count], sessions[count:]
	}
	return years
}

// countIn counts sessions in the last group, after starting a new one if the date differs.
func countIn(groups *[]*DateGroup, date string, count int) *DateGroup {
	if n := len(*groups); n == 0 || (*groups)[n-1].Date != date {
		*groups = append(*groups, &DateGroup{Date: date})
	}
	last := (*groups)[len(*groups)-1]
	last.Count += count
	return last
}
