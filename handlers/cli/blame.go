package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"sync"

	"turnlog/handlers/api"
	"turnlog/handlers/client"
	"turnlog/handlers/instance"
	"turnlog/search/changes"
	"turnlog/views/display"
)

type blameCommand struct {
	File string `arg:"" name:"FILE[:LINE]" help:"A file of your working tree. LINE may be a range, such as 10-20."`
	JSON bool   `help:"Print what /api/blame answers."`
}

func (blameCommand) Help() string {
	return `Lines are matched by content with the edits in your transcripts, so they may have been moved or re-indented, or written in another checkout. A line is left unattributed if you wrote it, if a shell command did, or if it is too common to tell.

Examples:

	turnlog blame src/cart.js
	turnlog blame src/cart.js:42
	turnlog blame --json src/cart.js:10-20 | jq -r '.lines[].prompt'`
}

// A compiler or an editor may put a column after the line.
var lineSuffix = regexp.MustCompile(`^(.+?):(\d+)(?:[-,](\d+)|:\d*:?)?$`)

// request reads the file that the argument names.
func (c *blameCommand) request() (request api.BlameRequest, err error) {
	name := c.File
	_, err = os.Lstat(name)
	parts := lineSuffix.FindStringSubmatch(name)
	ranged := err != nil && parts != nil // or else the colon is part of the name
	if ranged {
		name = parts[1]
		request.From, _ = strconv.Atoi(parts[2]) // too many digits give the largest number
		if request.To = request.From; parts[3] != "" {
			request.To, _ = strconv.Atoi(parts[3])
		}
	}
	if request.Text, err = readText(name); err != nil {
		return request, err
	}
	lines, err := changes.SplitLines(request.Text)
	if err != nil {
		return request, err
	}
	if ranged && (request.From < 1 || request.From > min(request.To, len(lines))) {
		return request, fmt.Errorf("%s has %s, counted from 1: name one of them, or a range such as 1-%d", name, display.Count(len(lines), "line"), len(lines))
	}
	request.Tree = findTree(name)
	return request, nil
}

func (c *blameCommand) Run(in *instance.Instance) error {
	request, err := c.request()
	if err != nil {
		return err
	}
	var blame api.Blame
	var where links
	err = ask(in, func(ctx context.Context, conn *client.Client) error {
		where = links(conn.Site)
		return fetchBlame(ctx, conn, request, &blame)
	})
	if err != nil {
		return err
	}
	if c.JSON {
		return printJSON(blame)
	}
	return printBlame(blame, where)
}

// fetchBlame first asks which paths the answer depends on, and checks those that exist,
// because the server never reads a working tree.
func fetchBlame(ctx context.Context, c *client.Client, request api.BlameRequest, blame *api.Blame) error {
	var candidates api.PathsToCheck
	var early sync.WaitGroup // this request fills the server's cache of edits while the refresh runs
	early.Go(func() { c.Post(ctx, "/api/blame/clues", request.Tree, nil) })
	err := tryRefresh(ctx, c)
	if early.Wait(); err != nil {
		return err
	}
	if err := c.Post(ctx, "/api/blame/clues", request.Tree, &candidates); err != nil {
		return err
	}
	for _, path := range candidates.Paths {
		if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
			request.Missing = append(request.Missing, path)
		}
	}
	return c.Post(ctx, "/api/blame", request, blame)
}
