package views

import (
	"time"

	"turnlog/search/usage"
	"turnlog/views/display"
)

// choiceChip leads to another choice of period or filters.
type choiceChip struct {
	text   string
	choice UsageChoice
	chosen bool
}

// chips lists the usual periods, and then the filters in force, which it lifts. agent and project are their labels.
func (c UsageChoice) chips(now time.Time, agent, project string) (chips []choiceChip) {
	period := func(text, from, to string) {
		other := c
		other.From, other.To = from, to
		chips = append(chips, choiceChip{text, other, other == c || c.From+c.To == "" && from == usage.DefaultFrom})
	}
	lastMonth := now.AddDate(0, 0, -now.Day()).Format("2006-01")
	period("Today", "today", "")
	period("Yesterday", "yesterday", "yesterday")
	period("7 days", "7d", "")
	period("30 days", usage.DefaultFrom, "")
	period("This month", now.Format("2006-01"), "")
	period("Last month", lastMonth, lastMonth)
	period("All time", "all", "")
	for _, filter := range [][2]string{{"agent", agent}, {"project", project}, {"model", c.Model}} {
		if filter[1] != "" {
			chips = append(chips, choiceChip{display.Label(filter[1]) + " ×", c.narrowed(filter[0], ""), true})
		}
	}
	return chips
}
