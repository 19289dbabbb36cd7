package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"turnlog/search/bench/corpus"
)

// report prints each figure as soon as it is known, a line each.
type report struct {
	grep time.Duration // 0 without ripgrep
}

func (r report) corpus(c *corpus.Corpus) {
	largest := c.Largest()
	fmt.Printf("# %s/%s, %d cores\n", runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Printf("# %d transcripts; the largest has %d turns in %d MB\n", len(c.Transcripts), largest.Turns, largest.Bytes/1e6)
	r.figure("corpus_mb", c.Bytes/1e6)
	if r.grep > 0 {
		r.seconds("grep", r.grep)
	}
}

func (report) figure(name string, value any) { fmt.Printf("%-32s %10v\n", name, value) }

func (report) seconds(name string, took time.Duration) {
	fmt.Printf("%-32s %10.4f\n", name+"_s", took.Seconds())
}

// timed gives a time in seconds, and in greps.
func (r report) timed(name string, took time.Duration) {
	r.seconds(name, took)
	if r.grep > 0 {
		fmt.Printf("%-32s %10.3f\n", name+"_greps", took.Seconds()/r.grep.Seconds())
	}
}

// percentile returns the time that so many in a hundred are within.
func percentile(times []time.Duration, percent int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*percent/100]
}

// timeRipgrep returns 0, and says what to do, if ripgrep is not installed.
func timeRipgrep(ctx context.Context, dir string) (time.Duration, error) {
	if _, err := exec.LookPath("rg"); err != nil {
		fmt.Fprintln(os.Stderr, "ripgrep (rg) is not installed, so times are in seconds only. To have them in greps too:\n"+
			"apt install ripgrep, brew install ripgrep, or winget install BurntSushi.ripgrep.MSVC")
		return 0, nil
	}
	const noMatch = 1
	var times []time.Duration
	for range 6 {
		start := time.Now()
		err := exec.CommandContext(ctx, "rg", "--no-config", "-uuu", "-i", "-c", typed[0], dir).Run()
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && !(ok && exit.ExitCode() == noMatch) {
			return 0, fmt.Errorf("ripgrep: %w", err)
		}
		times = append(times, time.Since(start))
	}
	return percentile(times[1:], 50), nil // the first fills the page cache
}
