package cli

import (
	"io"

	"turnlog/handlers/api"
	"turnlog/handlers/instance"
	"turnlog/search/summary"
	"turnlog/views/report"
)

type logCommand struct {
	periodFlags
	JSON bool `help:"Print what /api/log answers."`
	outputFlag
}

func (logCommand) Help() string {
	return `It prints Markdown, with secrets masked. Days are local, and a turn counts on the day when it began.

Examples:

	turnlog log --from yesterday
	turnlog log --from 7d --project shop
	turnlog log --from 2026-03 --to 2026-03 --json`
}

func (c *logCommand) Validate() error { return c.validate() }

func (c *logCommand) Run(g *globals, in *instance.Instance) error {
	output, err := c.sink(g, "", printExport)
	if err != nil {
		return err
	}
	var log summary.Log
	_, err = askFor(in, "/api/log?"+c.params().Encode(), &log)
	switch {
	case err != nil:
		return err
	case c.JSON && c.Output == "":
		return printJSON(log)
	case c.JSON:
		return output(func(w io.Writer) error { return api.Encode(w, log) })
	case len(log.Days) == 0 && c.Agent+c.Project != "":
		defer say("`turnlog log --from all` lists the names of agents and projects.")
	case len(log.Days) == 0 && c.From != "all":
		defer say("--from all covers every day.")
	}
	return output.text(report.Log(&log))
}
