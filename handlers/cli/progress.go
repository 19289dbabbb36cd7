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

// progressLine is the line of a terminal that says how the work stands. A message must blank it first.
var progressLine struct {
	sync.Mutex
	text string
}

// drawProgress replaces the line's text. With "" it leaves the cursor at the start of a blank line.
func drawProgress(text string) {
	progressLine.Lock()
	defer progressLine.Unlock()
	if text != progressLine.text {
		fmt.Fprintf(os.Stderr, "\r%*s\r%s", len(progressLine.text), "", text)
	}
	progressLine.text = text
}

// showProgress draws what describe says on a terminal, until end is called. While
// that is "", and the work has taken a second, it counts the seconds.
func showProgress(describe func(context.Context) string) (end func()) {
	ctx, stop := context.WithCancel(context.Background())
	var drawing sync.WaitGroup
	if start := time.Now(); isTerminal(os.Stderr) {
		drawing.Go(func() {
			defer drawProgress("")
			for {
				select {
				case <-ctx.Done():
					return
				case <-time.After(redrawInterval):
				}
				text := describe(ctx)
				if seconds := int(time.Since(start).Seconds()); text == "" && seconds > 0 {
					text = fmt.Sprintf("Working: %d s", seconds)
				}
				drawProgress(text)
			}
		})
	}
	return func() {
		stop()
		drawing.Wait()
	}
}

// progressOf says what the index or the copies still lack, if anything.
func progressOf(ctx context.Context, c *client.Client) string {
	var status api.Status
	var keeping api.Keeping
	switch {
	case c.Get(ctx, "/api/status", &status) != nil:
	case !status.Complete:
		return progress(status)
	case c.Get(ctx, "/api/keeping", &keeping) == nil && keeping.Due > 0:
		return fmt.Sprintf("Making copies: %d of %d", keeping.Copies, keeping.Copies+keeping.Due)
	}
	return ""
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
