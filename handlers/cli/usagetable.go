package cli

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"turnlog/parse"
	"turnlog/search/usage"
	"turnlog/views/display"
)

const (
	maxNameWidth = 44 // so that a table fits in 100 columns
	summaryRows  = 10 // of projects and sessions, when several tables are printed
)

// usageTable is one or more lists of a report, in columns that they share.
type usageTable []usageLine

// usageLine is a row of cells, or with one cell a text that takes no part in the columns.
type usageLine struct {
	style string
	cells []string
}

func newUsageTable(report *usage.Report, groupings []string, links links) (table usageTable) {
	add := func(style string, cells ...string) { table = append(table, usageLine{style, cells}) }
	addTotals := func(style, name string, totals usage.Totals) {
		counts := totals.CountTexts(true)
		add(style, ansi.Truncate(oneLine(parse.Excerpt(name, 200)), maxNameWidth, "…"), counts[0], counts[1], counts[2], counts[3], totals.CostText())
	}
	for _, grouping := range groupings {
		add("", "")
		names := usage.CountNames
		add(faint, strings.ToUpper(grouping[:1])+grouping[1:], names[0], names[1], names[2], names[3], "Cost")
		rows, all := report.By(grouping), len(report.By(grouping))
		if grouping == "session" {
			all = report.SessionCount
		}
		if len(groupings) > 1 && (grouping == "session" || grouping == "project") {
			rows = rows[:min(len(rows), summaryRows)]
		}
		for _, row := range rows {
			addTotals("", row.Title(grouping), row.Totals)
			if row.URL != "" {
				add(faint, "  "+links.URL()+row.URL)
			}
		}
		if all > len(rows) {
			add(faint, "--by "+grouping+" lists all "+display.Count(all, grouping)+".")
		}
	}
	add("", "")
	addTotals(bold, "Total", report.Total)
	return table
}

func (table usageTable) print(out *output) {
	widths := map[int]int{}
	for _, line := range table {
		for column, cell := range line.cells {
			if len(line.cells) > 1 {
				widths[column] = max(widths[column], ansi.StringWidth(cell))
			}
		}
	}
	for _, line := range table {
		text := line.cells[0]
		for column, cell := range line.cells[1:] {
			if column == 0 {
				text += strings.Repeat(" ", widths[0]-ansi.StringWidth(text))
			}
			text += strings.Repeat(" ", 2+widths[column+1]-ansi.StringWidth(cell)) + cell
		}
		if line.style == "" {
			out.line("%s", text)
		} else {
			out.line("%s", out.style(line.style, text))
		}
	}
}
