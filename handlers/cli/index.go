package cli

import (
	"context"
	"fmt"

	"turnlog/handlers/api"
	"turnlog/handlers/client"
	"turnlog/handlers/instance"
	"turnlog/views/display"
)

type indexCommand struct {
	Full bool `help:"Throw the index away and build it again."`
}

func (indexCommand) Help() string {
	return `The site and the other commands do this by themselves, so it is needed only to do the work ahead of time.

Examples:

	turnlog index
	turnlog index --full`
}

func (c *indexCommand) Run(in *instance.Instance) error {
	var report api.Report
	var found api.Diagnosis
	err := ask(in, func(ctx context.Context, conn *client.Client) (err error) {
		if report, err = refresh(ctx, conn, c.Full); err != nil {
			return err
		}
		return conn.Get(ctx, "/api/doctor", &found)
	})
	if err != nil {
		return err
	}
	for _, root := range found.Roots {
		if root.Problem != "" {
			say("%s (%s): %s.", root.Path, root.Why, root.Problem)
		}
	}
	if len(found.Skipped) > 0 {
		say("%s could not be read: `turnlog doctor` says why.", display.Count(len(found.Skipped), "file"))
	} else if report.FilesScanned == 0 {
		say("No transcripts were found: `turnlog doctor` says where turnlog looks.")
	}
	return printLine(fmt.Sprintf("The index is up to date: %s, %s.",
		display.Count(report.FilesScanned, "transcript"), display.Count(report.MessagesIndexed, "new or changed message")))
}
