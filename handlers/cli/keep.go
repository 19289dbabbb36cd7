package cli

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"turnlog/handlers/api"
	"turnlog/handlers/client"
	"turnlog/handlers/instance"
	"turnlog/handlers/service"
	"turnlog/views/display"
)

type keepCommand struct {
	Action string `arg:"" optional:"" default:"on" enum:"on,off,status" name:"on|off|status" help:"Keep every session (the default), keep only the starred, or change nothing."`
	JSON   bool   `help:"Print what /api/keeping answers."`
}

func (keepCommand) Help() string {
	return `It waits until the copies are made. Later sessions are copied whenever the site or a command runs, and "turnlog service install" has the site run from every login.

Turning it off deletes the copies that an original still stands in for, unless they are starred.

Examples:

	turnlog keep
	turnlog keep status
	turnlog keep off`
}

func (c *keepCommand) Run(in *instance.Instance) error {
	var state api.Keeping
	err := ask(in, func(ctx context.Context, conn *client.Client) error {
		if c.Action == "status" {
			return getFresh(ctx, conn, "/api/keeping", &state)
		}
		return conn.Post(ctx, fmt.Sprint("/api/keeping?on=", c.Action == "on"), nil, &state)
	})
	if err != nil {
		return err
	}
	if c.JSON {
		err = printJSON(state)
	} else {
		err = printKeeping(state)
	}
	if offer := service.Offer(in.DataDir()); err == nil && state.On && !c.JSON && offer != "" {
		say("A session that comes and goes while turnlog is not running is lost. `%s` runs it from every login.", offer)
	}
	if err == nil && state.Problem != "" {
		return fmt.Errorf("keeping has failed: %s. Earlier copies are unharmed: put that right, then run `turnlog keep status`", state.Problem)
	}
	return err
}

func printKeeping(state api.Keeping) error {
	out := newOutput()
	if state.On {
		out.line("Keeping is on: every session is copied whenever turnlog runs.")
	} else {
		out.line("Keeping is off: only starred sessions are copied.")
	}
	out.line("%s kept (%s) in %s", display.Count(state.Copies, "transcript"), humanize.Bytes(uint64(state.Bytes)), state.Folder)
	for _, e := range state.Expiring {
		out.line("%s may delete %s within a week (%s). `turnlog keep` prevents the loss.", e.Agent, display.Count(e.Sessions, "session"), e.Setting)
	}
	if len(state.Only) > 0 {
		out.line("\n%s", out.style(bold, "Only the copy is left of "+display.Count(len(state.Only), "session")))
	}
	for _, s := range state.Only {
		out.line("  %s  %s", s.Session, s.Title)
	}
	return out.finish()
}
