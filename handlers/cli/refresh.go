package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"

	"turnlog/handlers/api"
)

const redrawEvery = 200 * time.Millisecond

// refresh brings the index up to date, with progress on a terminal.
func (c *client) refresh(ctx context.Context, full bool) (report api.Report, err error) {
	defer c.showProgress(ctx)()
	err = c.call(ctx, http.MethodPost, fmt.Sprint("/api/reindex?full=", full), &report)
	if refusal, refused := errors.AsType[*api.Error](err); refused && refusal.Status == http.StatusInternalServerError {
		err = fmt.Errorf("%w. Give that folder room and write permission, or name another with --data-dir", err)
	}
	return report, err
}

// getFresh is a GET after a refresh. An index that cannot be written can still be read.
func (c *client) getFresh(ctx context.Context, path string, value any) error {
	if err := c.refreshIfPossible(ctx); err != nil {
		return err
	}
	return c.call(ctx, http.MethodGet, path, value)
}

func (c *client) refreshIfPossible(ctx context.Context) error {
	_, err := c.refresh(ctx, false)
	if _, refused := errors.AsType[*api.Error](err); refused {
		say("The answer may be out of date: %v.", err)
		return nil
	}
	return err
}

// showProgress draws the index's progress on a terminal, until end is called.
func (c *client) showProgress(ctx context.Context) (end func()) {
	drawing, stop := context.WithCancel(ctx)
	var done sync.WaitGroup
	if isTerminal(os.Stderr) {
		done.Go(func() { c.drawProgress(drawing) })
	}
	return func() {
		stop()
		done.Wait()
	}
}

// drawProgress keeps one line up to date until ctx ends, and then blanks it.
func (c *client) drawProgress(ctx context.Context) {
	width := 0
	for {
		select {
		case <-ctx.Done():
			if width > 0 {
				fmt.Fprintf(os.Stderr, "\r%*s\r", width, "")
			}
			return
		case <-time.After(redrawEvery):
		}
		var status api.Status
		if c.call(ctx, http.MethodGet, "/api/status", &status) == nil && !status.Complete {
			line := progress(status)
			width = max(width, len(line))
			fmt.Fprintf(os.Stderr, "\r%-*s", width, line)
		}
	}
}

func progress(status api.Status) string {
	switch {
	case status.Searchable:
		return fmt.Sprintf("Indexing thoughts and tools: %d of %d turns", status.TurnsIndexed, status.TurnsToIndex)
	case status.FilesToRead > 0:
		return fmt.Sprintf("Reading transcripts: %d of %d", status.FilesRead, status.FilesToRead)
	}
	return "Looking for transcripts"
}
