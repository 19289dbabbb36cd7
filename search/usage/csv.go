package usage

import (
	"cmp"
	"encoding/csv"
	"regexp"
	"strconv"
	"strings"
)

// CSV returns the list that one of the Groupings names. What is unknown is an
// empty cell, and there is no row of totals, so that columns can be summed.
func (r *Report) CSV(grouping string) string {
	var text strings.Builder
	table := csv.NewWriter(&text) // which cannot fail to write there
	header := []string{grouping}
	if grouping == "session" {
		header = append(header, "title", "agent", "project")
	}
	table.Write(append(header, "responses", "input", "cached", "cache_write", "output",
		"cost_usd", "lower_bound", "unpriced_responses", "partial_responses", "uncounted_sessions", "lower_bounds"))
	for _, row := range r.By(grouping) {
		cells := []string{textCell(row.Name)}
		if grouping == "project" { // two rows may have one name
			cells[0] = textCell(cmp.Or(row.Label, row.Name))
		} else if grouping == "session" {
			cells = append(cells, textCell(row.Label), textCell(row.Agent), textCell(row.Project))
		}
		cells = append(cells, strconv.Itoa(row.Responses))
		for _, count := range row.Counts() {
			cells = append(cells, ifKnown(count.Known, strconv.FormatInt(count.Value, 10)))
		}
		table.Write(append(cells, ifKnown(row.Cost.Known, strconv.FormatFloat(row.Cost.Value, 'f', -1, 64)),
			strconv.FormatBool(row.LowerBound()), strconv.Itoa(row.Unpriced), strconv.Itoa(row.Partial), strconv.Itoa(row.Uncounted),
			strings.Join(row.Low.names(), " ")))
	}
	table.Flush()
	return text.String()
}

func ifKnown(known bool, cell string) string {
	if known {
		return cell
	}
	return ""
}

// formulaStart also finds what starts a cell where the separator is a semicolon.
var formulaStart = regexp.MustCompile(`(^|;)([ "]*[=+\-@＝＋－＠])`)

// textCell keeps a spreadsheet from running a transcript's text as a formula,
// or reading a name like 007 as a number.
func textCell(text string) string {
	text = formulaStart.ReplaceAllString(strings.Join(strings.Fields(text), " "), "$1'$2")
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return "'" + text
	}
	return text
}
