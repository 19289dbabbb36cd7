package search

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/status"
)

func TestAParsersPanicCostsOneFile(t *testing.T) {
	faulty := &parse.Format{
		Name: "faulty", Label: "Faulty",
		Claims: func(string) bool { return false },
		Owns:   func(string) bool { return false },
		Recognises: func(head string) parse.Match {
			if strings.Contains(head, "while recognising") {
				panic("while recognising")
			}
			return parse.CertainIf(strings.Contains(head, "while reading"))
		},
		Read: func(*parse.Source, *parse.Builder) error { panic("while reading") },
		Database: &parse.Database{
			Claims:     func(path string) bool { return filepath.Base(path) == "while listing.jsonl" },
			Companions: func(string) []string { return nil },
			List:       func(string) ([]parse.Listed, error) { panic("while listing") },
		},
	}
	usual := agents.All
	agents.All = slices.Concat([]*parse.Format{faulty}, usual)
	t.Cleanup(func() { agents.All = usual })

	dir := t.TempDir()
	moments := []string{"while listing", "while reading", "while recognising"}
	for _, text := range append(moments, "sound") {
		says(text, text+" quince").save(t, dir)
	}
	l := indexed(t, dir)
	expectHits(t, l, "quince", "sound/1")
	if !slices.EqualFunc(l.Skipped(), moments, func(s status.Skipped, moment string) bool {
		return strings.Contains(s.Reason, "a fault in turnlog") && strings.HasSuffix(s.Reason, moment)
	}) {
		t.Errorf("skipped: %v", l.Skipped())
	}
}

func TestEveryWordOfAHugeTurnIsFound(t *testing.T) {
	const words = 230_000 // more than two documents take
	var text strings.Builder
	for n := range words {
		fmt.Fprintf(&text, "w%06d ", n)
	}
	huge := says("huge", "first", text.String())
	huge.turns[0].thought = text.String()
	dir, indexDir := t.TempDir(), t.TempDir()
	huge.save(t, dir)
	says("small", "w000001").save(t, dir)
	l := open(t, indexDir, dir)
	refresh(t, l)
	must(t, l.Close())

	l = open(t, indexDir, dir)
	for _, n := range []int{0, 99_999, 100_000, 100_001, 199_999, 200_000, words - 1} {
		expectHits(t, l, fmt.Sprintf("w%06d", n), "huge/2 huge/1")
	}
	expectHits(t, l, "w000001 -w229999", "small/1")
}

func TestAFileThatDidNotFitIsReadOnceThereIsMoreMemory(t *testing.T) {
	dir := t.TempDir()
	path := says("long", "quince", strings.Repeat("a ", 3e6)).save(t, dir)
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour))) // a new file is read again anyway
	usual := debug.SetMemoryLimit(60e6)
	defer debug.SetMemoryLimit(usual)
	l := indexed(t, dir)
	if skipped := l.Skipped(); len(skipped) != 1 || !strings.Contains(skipped[0].Reason, "memory") {
		t.Errorf("skipped: %v", skipped)
	}
	debug.SetMemoryLimit(usual)
	refresh(t, l)
	expectHits(t, l, "quince", "long/1")
}
