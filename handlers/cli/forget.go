package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"turnlog/handlers/api"
	"turnlog/handlers/client"
	"turnlog/handlers/instance"
	"turnlog/handlers/shares"
)

type forgetCommand struct {
	ID      string `arg:"" name:"id" help:"What follows /s/ in the session's link, or the start of that."`
	Earlier bool   `help:"Delete only the earlier versions: the text that the transcript no longer has."`
	Yes     bool   `short:"y" help:"Do not ask first. It asks only on a terminal, and only if some text is nowhere else."`
}

func (forgetCommand) Help() string {
	return `It deletes the copies and stars of a session and of its sub-agents. The agent's own files are never touched: if the original still exists, it stays readable, and is not copied again unless you star it.

Examples:

	turnlog forget 019eacb9-e83e-7a4c-823b-1612dd272d13
	turnlog forget 019eacb9-e83e-7a4c-823b-1612dd272d13 --earlier`
}

func (c *forgetCommand) Run(in *instance.Instance) error {
	var kept api.Kept
	if _, err := askFor(in, "/api/kept?session="+url.QueryEscape(c.ID), &kept); err != nil {
		return err
	}
	earlier := c.Earlier || kept.IsVersion
	if question := forgetQuestion(kept, earlier); question != "" && !c.Yes && isTerminal(os.Stdin) && !confirm(question) {
		return errors.New("nothing was deleted")
	}
	err := ask(in, func(ctx context.Context, conn *client.Client) error {
		return conn.Post(ctx, fmt.Sprint("/api/forget?session=", url.QueryEscape(kept.Session.Session), "&earlier=", earlier), nil, nil)
	})
	if err != nil {
		return err
	}
	if shares.Open(in.Data).Has(kept.Session.Session) {
		say("Guests can go on reading what you shared of it, until you revoke that: `turnlog share --list`.")
	}
	switch {
	case earlier:
		return printLine("Its earlier versions are forgotten. The session stays as it is now.")
	case kept.Only:
		return printLine("Forgotten.")
	}
	return printLine(oneLine("It has no copy now, and gets none unless you star it. It stays readable while its original exists: " + kept.Original))
}

// forgetQuestion is empty if nothing would be lost.
func forgetQuestion(kept api.Kept, earlier bool) string {
	switch {
	case kept.Only && !earlier:
		return fmt.Sprintf("Only the copy is left of %q. Delete it for good?", kept.Title)
	case kept.IsVersion || len(kept.Earlier) > 0:
		return fmt.Sprintf("Only the copy has the earlier versions of %q. Delete them for good?", kept.Title)
	}
	return ""
}

func confirm(question string) bool {
	fmt.Fprint(os.Stderr, oneLine(question), " [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
