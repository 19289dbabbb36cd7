package cli

import (
	"context"
	"fmt"
	"net/url"

	"turnlog/handlers/api"
	"turnlog/handlers/client"
	"turnlog/handlers/instance"
	"turnlog/search/archive"
)

type restoreCommand struct {
	ID string `arg:"" name:"id" help:"What follows /s/ in the session's link, or the start of that."`
	To string `required:"" type:"path" placeholder:"DIR" help:"The folder to write into. It is made if need be, and nothing in it is overwritten."`
}

func (restoreCommand) Help() string {
	return `It writes the transcript, its side files and its sub-agents byte for byte, and prints their paths. Earlier versions go below earlier/. ` + "`turnlog keep status`" + ` lists the sessions that only a copy is left of.

Example:

	turnlog restore 019eacb9-e83e-7a4c-823b-1612dd272d13 --to restored`
}

func (c *restoreCommand) Run(in *instance.Instance) error {
	var kept api.Kept
	var paths []string
	err := ask(in, func(ctx context.Context, conn *client.Client) (err error) {
		if err = getFresh(ctx, conn, "/api/kept?session="+url.QueryEscape(c.ID), &kept); err != nil {
			return err
		}
		if kept.Copy == "" {
			return fmt.Errorf("this session has no kept copy: use its original, %s", kept.Original)
		}
		paths, err = archive.Restore(append([]string{kept.Copy}, kept.SubAgentCopies...), c.To)
		return err
	})
	out := newOutput()
	for _, path := range paths {
		out.line("%s", path)
	}
	if err := out.finish(); err != nil {
		return err
	}
	if err == nil {
		say("The original's path: %s", kept.Original)
	}
	return err
}
