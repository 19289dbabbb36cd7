package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"turnlog/handlers/instance"
	"turnlog/search/usage"
	"turnlog/views/display"
)

type usageCommand struct {
	periodFlags
	By    string `placeholder:"WHAT" help:"Print one table, whole: day, month, model, project, agent or session."`
	Model string `placeholder:"ID" help:"Count only this model."`
	JSON  bool   `xor:"format" help:"Print what /api/usage answers."`
	CSV   bool   `xor:"format" help:"Print one table as CSV: by day unless you say."`
	outputFlag
}

func (usageCommand) Help() string {
	return `Costs are an estimate at API prices, not your bill. Days are local.

Examples:

	turnlog usage
	turnlog usage --from 2026-03 --to 2026-03 --by project
	turnlog usage --from all --by session --csv --output sessions.csv`
}

func (c *usageCommand) Validate() error {
	if c.By != "" && !slices.Contains(usage.Groupings, c.By) {
		return errors.New("--by must be one of " + strings.Join(usage.Groupings, ", "))
	}
	if c.Output != "" && !c.CSV {
		return errors.New("--output goes with --csv")
	}
	return c.validate()
}

func (c *usageCommand) params() url.Values {
	params := c.periodFlags.params()
	params.Set("model", c.Model)
	if c.By == "session" {
		params.Set("sessions", strconv.Itoa(math.MaxInt32))
	}
	return params
}

func (c *usageCommand) Run(g *globals, in *instance.Instance) error {
	output, err := c.sink(g, "", printExport)
	if err != nil {
		return err
	}
	var report usage.Report
	links, err := askFor(in, "/api/usage?"+c.params().Encode(), &report)
	switch {
	case err != nil:
		return err
	case c.JSON:
		return printJSON(report)
	case c.CSV:
		err = output.text(escapeControls(strings.TrimSpace(report.CSV(cmp.Or(c.By, "day")))) + "\n")
	default:
		err = c.printTables(&report, links)
	}
	if err == nil {
		c.explain(&report)
	}
	return err
}

func (c *usageCommand) printTables(report *usage.Report, links links) error {
	if len(report.Days) == 0 {
		return nil
	}
	groupings := []string{report.Step(), "model", "project", "agent", "session"}
	if c.By != "" {
		groupings = []string{c.By}
	}
	out := newOutput()
	out.line("%s  %s", out.style(bold, fmt.Sprintf("%s to %s", report.From, report.To)),
		out.style(faint, display.Join(report.TimeZone, "an estimate at the API prices of "+report.PricesAsOf)))
	newUsageTable(report, groupings, links).print(out)
	if err := out.finish(); err != nil {
		return err
	}
	if slices.Contains(groupings, "session") {
		links.hint()
	}
	return nil
}

// explain gives every reason why the figures may be too low.
func (c *usageCommand) explain(report *usage.Report) {
	switch {
	case len(report.Days) > 0:
	case display.Join(c.Agent, c.Project, c.Model) != "":
		say("Nothing matches %s from %s to %s. `turnlog usage --from all` lists the names.", display.Join(c.Agent, c.Project, c.Model), report.From, report.To)
	case c.From == "all" && c.To == "":
		say("No usage is recorded. `turnlog doctor` says where turnlog looks.")
	default:
		say("No usage from %s to %s. --from all covers every day.", report.From, report.To)
	}
	if report.Total.LowerBound() {
		say("The cost leaves something out: %s.", strings.Join(report.Total.Omissions(), ", "))
	}
	if gaps := report.Priceable(); len(gaps) > 0 {
		say("For the missing prices, add these rows to %s, with dollars per million tokens for each ?:", report.PriceFile)
		for line := range strings.Lines(usage.Template(gaps)) {
			say("  %s", strings.TrimSuffix(line, "\n"))
		}
	}
	if report.Unfinished {
		say("The index is unfinished, so sessions may be missing.")
	}
}
