package cli

import (
	"context"
	"fmt"
	"os"
	"sync"
	"time"

	"turnlog/handlers/api"
	"turnlog/handlers/client"
)

const redrawInterval = 200 * time.Millisecond

// showProgress draws the index's progress on a terminal, until end is called.
func showProgress(ctx context.Context, c *client.Client) (end func()) {
	drawing, stop := context.WithCancel(ctx)
	var done sync.WaitGroup
	if isTerminal(os.Stderr) {
		done.Go(func() { drawProgress(drawing, c) })
	}
	return func() {
		stop()
		done.Wait()
	}
}

// drawProgress keeps one line up to date until ctx ends, and then blanks it.
func drawProgress(ctx context.Context, c *client.Client) {
	width := 0
	for {
		select {
		case <-ctx.Done():
			if width > 0 {
				fmt.Fprintf(os.Stderr, "\r%*s\r", width, "")
			}
			return
		case <-time.After(redrawInterval):
		}
		var status api.Status
		if c.Get(ctx, "/api/status", &status) == nil && !status.Complete {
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
