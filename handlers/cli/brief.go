package cli

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"

	"turnlog/handlers/client"
	"turnlog/handlers/download"
	"turnlog/handlers/instance"
	"turnlog/views/report"
)

type briefCommand struct {
	ID       string `arg:"" help:"The id that follows /s/ in the session's link, or the start of it."`
	MaxBytes int    `default:"8000" placeholder:"N" help:"The most that it may take. 8000 unless you say."`
	outputFlag
}

func (briefCommand) Help() string {
	return `It has the goal, the approved plan, what you said since, the files, commits and tests, and where the work stopped. Secrets are masked by pattern.

Examples:

	turnlog brief 019eacb9
	turnlog brief 019eacb9 --max-bytes 20000 --output hand-over.md`
}

func (c *briefCommand) Validate() error {
	if c.MaxBytes < report.MinBriefBytes || c.MaxBytes > report.MaxBriefBytes {
		return fmt.Errorf("change --max-bytes, since %w", download.ErrBriefSize)
	}
	return nil
}

func (c *briefCommand) Run(g *globals, in *instance.Instance) error {
	output, err := c.sink(g, "", printExport)
	if err != nil {
		return err
	}
	var text []byte
	err = ask(in, func(ctx context.Context, conn *client.Client) (err error) {
		params := url.Values{"session": {c.ID}, "max_bytes": {strconv.Itoa(c.MaxBytes)}, "site": {conn.Site.URL()}}
		if err = tryRefresh(ctx, conn); err == nil {
			text, _, err = conn.Do(ctx, http.MethodGet, "/api/brief?"+params.Encode(), nil)
		}
		return err
	})
	if err != nil {
		return err
	}
	return output.text(string(text))
}
