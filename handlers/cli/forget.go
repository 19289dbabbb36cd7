package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

	"turnlog/handlers/api"
	"turnlog/handlers/shares"
)

type forgetCommand struct {
	ID  string `arg:"" name:"id" help:"What follows /s/ in the session's link."`
	Yes bool   `short:"y" help:"Do not ask first. It asks only on a terminal, and only if the copy is all that is left."`
}

func (forgetCommand) Help() string {
	return `It deletes the copies and stars of a session and of its sub-agents. The agent's own files are never touched: if the original still exists, it stays readable, and is not copied again unless you star it.

Example:

	turnlog forget 019eacb9-e83e-7a4c-823b-1612dd272d13`
}

func (c *forgetCommand) Run(g *globals) error {
	in, err := g.instance()
	if err != nil {
		return err
	}
	which := "?session=" + url.QueryEscape(c.ID)
	var kept api.Kept
	if _, err := askFor(in, "/api/kept"+which, &kept); err != nil {
		return err
	}
	if kept.Only && !c.Yes && isTerminal(os.Stdin) && !confirm(fmt.Sprintf("Only the copy is left of %q. Delete it for good?", kept.Title)) {
		return errors.New("nothing was deleted")
	}
	err = ask(in, func(ctx context.Context, client *client) error {
		_, err := client.fetch(ctx, http.MethodPost, "/api/forget"+which)
		return err
	})
	if err != nil {
		return err
	}
	if shares.Open(in.Data).Has(kept.Session.Session) {
		say("Guests can go on reading what you shared of it, until you revoke that: `turnlog share --list`.")
	}
	if kept.Fuller != "" {
		say("A copy with more than this transcript now holds is still kept. `turnlog forget %s` deletes that.", kept.Fuller)
		return nil
	}
	if !kept.Only {
		return printLine(oneLine("It has no copy now, and gets none unless you star it. It stays readable while its original exists: " + kept.Original))
	}
	return printLine("Forgotten. Its text can stay in the index's files, where turnlog no longer shows it, until `turnlog index --full`.")
}

func confirm(question string) bool {
	fmt.Fprint(os.Stderr, oneLine(question), " [y/N] ")
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}
