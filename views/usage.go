package views

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"turnlog/search/usage"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// Usage is the page of tokens and their cost.
type Usage struct {
	Report  *usage.Report
	Choice  UsageChoice
	Options transcript.Options
	Now     time.Time
}

// UsageChoice is what the page's address says.
type UsageChoice struct {
	From, To              string
	Agent, Project, Model string
	By                    string // one of usage.Groupings, to show that table alone
}

// How many rows a table has among the others, and alone.
const (
	summaryUsageRows = 10
	MaxUsageRows     = 500 // in one table
)

// kept lists the parameters that stay when the period changes.
func (c UsageChoice) kept() []string {
	return []string{"agent", c.Agent, "project", c.Project, "model", c.Model, "by", c.By}
}

func (c UsageChoice) link(path string, options transcript.Options, more ...string) string {
	return options.Link(path, slices.Concat([]string{"from", c.From, "to", c.To}, c.kept(), more)...)
}

func (u Usage) link(c UsageChoice, more ...string) string {
	return c.link("/usage", u.Options, more...)
}

func (u Usage) tableLink(grouping string, more ...string) string {
	c := u.Choice
	c.By = grouping
	return u.link(c, more...)
}

// narrowed returns the choice with the filter of a grouping set, or with "" lifted.
func (c UsageChoice) narrowed(grouping, name string) UsageChoice {
	switch grouping {
	case "agent":
		c.Agent = name
	case "project":
		c.Project = name
	case "model":
		c.Model = name
	default:
		c.From, c.To = name, name
	}
	return c
}

// rowLink leads to a session, or to the page narrowed to a row.
func (u Usage) rowLink(grouping string, row usage.Row) string {
	if row.URL != "" {
		return u.Options.Link(row.URL)
	}
	c := u.Choice.narrowed(grouping, row.Name)
	if row.Key != "" && row.Label != "" { // its name alone would bring its namesakes too
		c.Project = row.Key
	}
	c.By = ""
	return u.link(c)
}

// chips are the choices of a period, and those that lift the filters in force.
func (u Usage) chips() []choiceChip {
	agent := u.Choice.Agent
	if agents := u.Report.Agents; agent != "" && len(agents) > 0 {
		agent = agents[0].Label
	}
	project := u.Choice.Project
	if rows := u.Report.Projects; len(rows) == 1 && rows[0].Key == project && project != "" {
		project = rows[0].Title("project")
	}
	return u.Choice.chips(u.Now, agent, project)
}

// rows shortens the lists of projects and sessions on the overview. That of models stays
// whole, since the most used one may have no price yet, and so come last.
func (u Usage) rows(grouping string) (shown []usage.Row, left int) {
	most := MaxUsageRows
	if u.Choice.By == "" && (grouping == "project" || grouping == "session") {
		most = summaryUsageRows
	}
	shown, _ = display.First(u.Report.By(grouping), most)
	left, _ = u.Report.After(grouping, len(shown))
	return shown, left
}

// rest counts the rows that are left out, and how many of those may cost more than is known.
func (u Usage) rest(grouping string) string {
	shown, _ := u.rows(grouping)
	left, doubtful := u.Report.After(grouping, len(shown))
	if doubtful == 0 {
		return display.Number(left) + " more"
	}
	return display.Number(left) + " more, " + display.Number(doubtful) + " of them not fully priced"
}

func usageRowName(grouping string, row usage.Row) string {
	if grouping == "day" || grouping == "month" {
		return display.Period(row.Name)
	}
	return display.Label(row.Title(grouping))
}

func usageHeading(grouping string) string {
	if grouping == "session" {
		return "Costliest sessions"
	}
	return "By " + grouping
}

// sessionFacts names a session's agent and project.
func (u Usage) sessionFacts(row usage.Row) string {
	agent := row.Agent
	for _, other := range u.Report.Agents {
		if other.Name == row.Agent {
			agent = other.Label
		}
	}
	return strings.TrimSuffix(display.Label(agent)+" · "+display.Label(row.ProjectLabel), " · ")
}

// exactTokens lists the known counts in full.
func exactTokens(t usage.Totals) string { return listTokens(t, false) }

// listTokens leaves out the cache where it went unused, as it does with most agents.
func listTokens(t usage.Totals, brief bool) string {
	var parts []string
	texts := t.CountTexts(brief)
	for i, n := range t.Counts() {
		if ofCache := i == 1 || i == 2; n.Value > 0 || n.Known && !ofCache {
			parts = append(parts, texts[i]+[...]string{" in", " cached", " to cache", " out"}[i])
		}
	}
	if t.WebSearches > 0 && !brief {
		parts = append(parts, display.Count(int(t.WebSearches), "web search"))
	}
	return cmp.Or(strings.Join(parts, ", "), "unknown")
}

// costCaveat says what a cost is, and what it leaves out.
func costCaveat(t usage.Totals) string {
	if t.LowerBound() {
		return "An estimate at API prices. It leaves something out: " + strings.Join(t.Omissions(), ", ")
	}
	return "An estimate at API prices"
}
