package main

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"turnlog/search/bench/corpus"
)

var (
	// typed are searched for after each of their characters.
	typed = []string{
		"connection refused", "deadline exceeded", "strings.Builder", "net/http/server.go", `"out of range"`,
		"panics if the slice", "buffer agent:claude", "readFile permission", "the value -error", "signature in:assistant",
	}
	patterns = []string{`/\(8\.9\ds\) request f/`, `/type \w+Error struct/`, `/eadlin/`}
	// fromSearchBox asks for just the results, as the page does while one types.
	fromSearchBox = http.Header{"Hx-Request": {"true"}, "Hx-Request-Type": {"partial"}, "Hx-Target": {"div#results"}}
)

const (
	maxNeedles = 300
	settleTime = 2 * time.Second
	idleTime   = 10 * time.Second
)

type bench struct {
	report
	ctx                context.Context
	binary, home, data string
	variables          []string // for the binary, each as NAME=value
	seed               uint64
	corpus             *corpus.Corpus
}

// firstRun starts with no index.
func (b *bench) firstRun() error {
	s, err := b.start()
	if err != nil {
		return err
	}
	defer s.stop()
	for _, measure := range []func(*server) error{b.indexing, b.needles, b.keystrokes, b.expressions, b.turnPages, b.live} {
		if err := measure(s); err != nil {
			return err
		}
	}
	return nil
}

// secondRun starts with the index that the first left.
func (b *bench) secondRun() error {
	size, err := diskBytes(b.data)
	if err != nil {
		return err
	}
	b.figure("disk_mb", size/1e6)
	s, err := b.start()
	if err != nil {
		return err
	}
	defer s.stop()
	took, err := s.reaches("complete")
	if err != nil {
		return err
	}
	b.timed("restart", took)
	return b.idle(s)
}

func (b *bench) indexing(s *server) error {
	if _, _, err := s.get("/", nil); err != nil {
		return err
	}
	b.timed("first_page", time.Since(s.started))
	for _, stage := range []string{"searchable", "complete"} {
		took, err := s.reaches(stage)
		if err != nil {
			return err
		}
		b.timed(stage, took)
	}
	if used, err := s.usage(); err == nil {
		b.seconds("index_cpu", used.cpu)
		b.figure("index_peak_mb", s.peakBytes>>20)
	}
	return nil
}

type hit struct {
	Session string
	Turn    int
	Role    string
}

func (s *server) search(text string) ([]hit, error) {
	var answer struct{ Results []hit }
	err := s.getJSON("/api/search?q="+url.QueryEscape(text), &answer)
	return answer.Results, err
}

// needles counts the planted words whose only hit is the right item.
func (b *bench) needles(s *server) error {
	all := b.corpus.Transcripts
	sought, found := min(len(all), maxNeedles), 0
	for i := range sought {
		t := all[i*len(all)/sought]
		hits, err := s.search(t.Needle.Word)
		if err != nil {
			return err
		}
		if slices.Equal(hits, []hit{{t.ID, t.Needle.Turn, t.Needle.Role}}) {
			found++
		}
	}
	b.figure("needles", sought)
	b.figure("needles_found", found)
	return nil
}

// getEach returns the time of each request, and the size of the largest answer.
func (s *server) getEach(paths []string, header http.Header) (times []time.Duration, largest int, err error) {
	for _, path := range paths {
		body, took, err := s.get(path, header)
		if err != nil {
			return nil, 0, err
		}
		times, largest = append(times, took), max(largest, len(body))
	}
	return times, largest, nil
}

func (b *bench) keystrokes(s *server) error {
	var paths []string
	for _, text := range typed {
		for end := range len(text) {
			paths = append(paths, "/search?q="+url.QueryEscape(text[:end+1]))
		}
	}
	times, _, err := s.getEach(paths, fromSearchBox)
	if err == nil {
		b.timed("keystroke_p50", percentile(times, 50))
		b.timed("keystroke_p95", percentile(times, 95))
	}
	return err
}

func (b *bench) expressions(s *server) error {
	var paths []string
	for _, pattern := range patterns {
		paths = append(paths, "/api/search?q="+url.QueryEscape(pattern))
	}
	times, _, err := s.getEach(paths, nil)
	if err == nil {
		b.timed("regex_worst", slices.Max(times))
	}
	return err
}

// turnPages opens the largest session at each tenth of its length.
func (b *bench) turnPages(s *server) error {
	session := b.corpus.Largest()
	var paths []string
	for tenth := range 11 {
		paths = append(paths, fmt.Sprintf("/s/%s/%d", session.ID, max(1, session.Turns*tenth/10)))
	}
	times, largest, err := s.getEach(paths, nil)
	if err == nil {
		b.timed("turn_page_p50", percentile(times, 50))
		b.figure("turn_page_max_kb", largest>>10)
	}
	return err
}

// live times a new session from its writing until it can be found.
func (b *bench) live(s *server) error {
	const id, word = "00000000-0000-4000-8000-000000000000", "zqlive"
	path := filepath.Join(b.home, ".claude", "projects", "-home-dev-live", id+".jsonl")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	defer os.Remove(path)
	record := fmt.Appendf(nil, `{"type":"user","uuid":"u1","parentUuid":null,"sessionId":%q,"cwd":"/home/dev/live",`+
		`"timestamp":%q,"message":{"role":"user","content":%q}}`+"\n", id, time.Now().Format(time.RFC3339), word)
	if err := os.WriteFile(path, record, 0o600); err != nil {
		return err
	}
	took, err := s.until(time.Now(), time.Minute, func() (bool, error) {
		hits, err := s.search(word)
		return len(hits) > 0, err
	})
	if err != nil {
		return fmt.Errorf("finding a new session: %w", err)
	}
	b.seconds("live", took)
	return nil
}

func (b *bench) idle(s *server) error {
	var before, after usage
	for _, wait := range []time.Duration{settleTime, idleTime} {
		select {
		case <-b.ctx.Done():
			return b.ctx.Err()
		case <-time.After(wait):
		}
		now, err := s.usage()
		if err != nil {
			fmt.Println("# memory and CPU are measured on Linux only:", err)
			return nil
		}
		before, after = after, now
	}
	b.figure("idle_cpu_percent", fmt.Sprintf("%.1f", 100*(after.cpu-before.cpu).Seconds()/idleTime.Seconds()))
	b.figure("idle_mb", after.bytes>>20)
	return nil
}
