// Bench measures a turnlog binary from outside, beside ripgrep, on a corpus that
// it generates in a temporary folder. `make bench` runs it.
//
// A "grep" is the time that ripgrep takes to search the corpus once, from the
// page cache, in the same run. Figures in greps carry over between machines.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"syscall"

	"turnlog/search/bench/corpus"
)

func main() {
	mb := flag.Int64("mb", 1000, "megabytes of ordinary transcripts")
	giantMB := flag.Int64("giant-mb", 0, "add one session of about this many megabytes")
	seed := flag.Uint64("seed", 1, "decides the corpus")
	only := flag.String("only", "", `measure only what matches this expression: "corpus", or rows such as "append"`)
	flag.Parse()
	wanted, err := regexp.Compile(*only)
	if err != nil || flag.NArg() != 1 || *mb < 1 || *giantMB < 0 {
		fmt.Fprintln(os.Stderr, "usage: bench [-mb SIZE] [-giant-mb SIZE] [-seed NUMBER] [-only EXPRESSION] BINARY")
		os.Exit(2)
	}
	// A signal ends the measuring rather than the process, so the corpus is removed.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()
	if err := run(ctx, flag.Arg(0), wanted, corpus.Options{Seed: *seed, Bytes: *mb * 1e6, GiantBytes: *giantMB * 1e6}); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, binary string, wanted *regexp.Regexp, options corpus.Options) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	rows := []row{{"corpus", func(b *bench, _ string) error { return b.wholeCorpus(options) }}}
	if runtime.GOOS == "linux" {
		rows = append(rows, allDayRows...)
	}
	for _, r := range append(rows, widthRows()...) {
		if !wanted.MatchString(r.name) {
			continue
		}
		scratch, err := os.MkdirTemp("", "turnlog-bench-")
		if err != nil {
			return err
		}
		b := &bench{ctx: ctx, binary: binary, home: filepath.Join(scratch, "home"), data: filepath.Join(scratch, "data"), seed: options.Seed}
		if err := errors.Join(r.measure(b, r.name), os.RemoveAll(scratch)); err != nil {
			return fmt.Errorf("%s: %w", r.name, err)
		}
	}
	return nil
}

// row is some figures that are measured together, in an empty home of their own.
type row struct {
	name    string
	measure func(b *bench, name string) error
}

func (b *bench) wholeCorpus(options corpus.Options) (err error) {
	fmt.Fprintf(os.Stderr, "Writing %d MB of transcripts in %s\n", (options.Bytes+options.GiantBytes)/1e6, b.home)
	if b.corpus, err = corpus.Write(b.ctx, b.home, options); err != nil {
		return err
	}
	debug.FreeOSMemory()
	if b.grep, err = timeRipgrep(b.ctx, b.home); err != nil {
		return err
	}
	b.report.corpus(b.corpus)
	if err := b.firstRun(); err != nil {
		return err
	}
	return b.secondRun()
}
