package cli

import (
	"strings"

	"github.com/dustin/go-humanize"

	"turnlog/handlers/api"
	"turnlog/handlers/instance"
	"turnlog/views/display"
)

type inboxCommand struct {
	All  bool `help:"Also list the calls that are running, and the waits that are over a day old, or whose client is gone."`
	JSON bool `help:"Print what /api/inbox answers."`
}

func (inboxCommand) Help() string {
	return `turnlog only reads: answer in the agent's own window.

Examples:

	turnlog inbox
	turnlog inbox --json | jq '.waiting | length'`
}

func (c *inboxCommand) Run(in *instance.Instance) error {
	var inbox api.Inbox
	links, err := askFor(in, "/api/inbox", &inbox)
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(inbox)
	}
	if !c.All {
		defer sayUnlisted(len(inbox.Working), len(inbox.Stale))
		inbox.Working, inbox.Stale = nil, nil
	}
	out := newOutput()
	for _, wait := range inbox.Waiting {
		printWait(out, wait, state(wait), links)
	}
	for _, wait := range inbox.Working {
		printWait(out, wait, "Working", links)
	}
	for _, wait := range inbox.Stale {
		printWait(out, wait, "Probably abandoned", links)
	}
	if err := out.finish(); err != nil {
		return err
	}
	if len(inbox.Waiting)+len(inbox.Working)+len(inbox.Stale) == 0 {
		say("Nothing is waiting for you.")
	} else {
		links.hint()
	}
	return nil
}

func sayUnlisted(working, stale int) {
	if working > 0 {
		say("--all also lists %s.", display.Count(working, "running call"))
	}
	if stale > 0 {
		say("--all also lists %s, probably abandoned.", display.Count(stale, "older wait"))
	}
}

// state says "required" only if the transcript records the wait.
func state(wait api.Wait) string {
	switch {
	case wait.Question:
		return "Question"
	case wait.Certain:
		return "Approval required"
	}
	return "Likely waiting for approval"
}

func printWait(out *output, wait api.Wait, state string, links links) {
	out.line("%s  %s", out.style(bold, state+": "+wait.Title), out.style(faint, display.Join(wait.Agent, humanize.Time(wait.Since))))
	for line := range strings.Lines(wait.Reason) {
		out.line("  %s", strings.TrimRight(line, "\r\n"))
	}
	prompt := "$"
	for line := range strings.Lines(wait.Command) {
		out.line("  %s %s", prompt, strings.TrimRight(line, "\r\n"))
		prompt = ">"
	}
	if wait.Command == "" && wait.Tool != "" && !wait.Question {
		out.line("  tool %s", wait.Tool)
	}
	if wait.Cwd != "" {
		out.line("  in %s", wait.Cwd)
	}
	out.line("  %s\n", links.URL()+wait.URL)
}
