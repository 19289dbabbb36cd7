package views

import (
	"math"
	"slices"
	"strconv"
	"time"

	"turnlog/search/facts"
	"turnlog/search/usage"
	"turnlog/views/display"
)

// turnChart shows a session's context size and active time by turn, in two panes over one axis.
type turnChart struct {
	panes   []chartPane // those that there are figures for
	columns []turnColumn
	labels  []chartLabel
	width   float64 // of a column, in percent
}

type chartPane struct {
	class, name string
	top         float64 // in pixels
	most        string  // what its full height stands for
	heights     []float64
}

// turnColumn is one turn, or several of a long session.
type turnColumn struct {
	first, last int
	context     int64 // the largest
	active      time.Duration
	compacted   bool
}

const (
	paneHeight = 44
	paneGap    = 14
	// A short session's columns are as wide as those of one with leastColumns.
	leastColumns, mostColumns = 16, 120
)

func newTurnChart(turns []facts.Turn) (c turnChart) {
	turns = slices.DeleteFunc(slices.Clone(turns), func(t facts.Turn) bool { return t.ID == 0 })
	if len(turns) < 2 {
		return c
	}
	for group := range slices.Chunk(turns, (len(turns)+mostColumns-1)/mostColumns) {
		column := turnColumn{first: group[0].ID, last: group[len(group)-1].ID}
		for _, t := range group {
			column.context, column.active = max(column.context, t.PeakContext), column.active+t.Active
			column.compacted = column.compacted || len(t.Compactions) > 0
		}
		c.columns = append(c.columns, column)
	}
	c.width = 100 / float64(max(len(c.columns), leastColumns))
	c.addPane("cost", "Context, in tokens", func(t turnColumn) float64 { return float64(t.context) }, levelInBrief)
	c.addPane("kind-2", "Active time", func(t turnColumn) float64 { return t.active.Seconds() },
		func(seconds float64) string { return display.Duration(time.Duration(seconds) * time.Second) })
	const mostLabels = 8
	every := int(roundStep(math.Ceil(float64(max(len(c.columns), leastColumns)) / mostLabels)))
	for i, column := range c.columns {
		if i == 0 || (i+1)%every == 0 && i >= every/2 {
			c.labels = append(c.labels, chartLabel{c.x(i, 0.5), strconv.Itoa(column.first)})
		}
	}
	return c
}

func (c *turnChart) addPane(class, name string, value func(turnColumn) float64, write func(float64) string) {
	most := 0.0
	for _, column := range c.columns {
		most = max(most, value(column))
	}
	if most == 0 {
		return
	}
	pane := chartPane{class: class, name: name, top: c.bottom() + paneGap, most: write(most)}
	for _, column := range c.columns {
		height := value(column) / most * paneHeight
		if height > 0 {
			height = max(height, shortestBar)
		}
		pane.heights = append(pane.heights, height)
	}
	c.panes = append(c.panes, pane)
}

func (c turnChart) bottom() float64 { return float64(len(c.panes) * (paneGap + paneHeight)) }

// x is a place within a column, which goes from 0 to 1.
func (c turnChart) x(column int, within float64) float64 { return (float64(column) + within) * c.width }

func (c turnChart) hasCompactions() bool {
	return slices.ContainsFunc(c.columns, func(column turnColumn) bool { return column.compacted })
}

func (t turnColumn) title() string {
	name, context, compacted := display.TurnName(t.first), "", ""
	if t.last != t.first {
		name = "Turns " + display.Number(t.first) + " to " + display.Number(t.last)
	}
	if t.context > 0 {
		context = "up to " + usage.Brief(t.context) + " tokens of context"
	}
	if t.compacted {
		compacted = "compacted"
	}
	return display.Join(name, context, display.Active(t.active), compacted)
}

// description says in words what the chart shows.
func (c turnChart) description() string {
	text := "By turn"
	for _, pane := range c.panes {
		text += ". " + pane.name + ": at most " + pane.most
	}
	return text
}
