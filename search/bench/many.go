package main

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"turnlog/search/bench/corpus"
)

// manySessions measures what people have who script their agents: 100,000 short sessions in some 3,000 projects.
func (b *bench) manySessions(name string) error {
	live, err := corpus.StartSession(b.ctx, b.home, b.seed, 0)
	if err != nil {
		return err
	}
	defer live.Close()
	if err = corpus.WriteShort(b.ctx, b.home, b.seed, 100_000); err != nil {
		return err
	}
	if err = b.peakOfRun(name+"_indexing", func(*server) error { return nil }); err != nil {
		return err
	}
	if err = b.peakOfRun(name+"_serving", func(s *server) error { return b.pagesAfterAppends(name, s, live) }); err != nil {
		return err
	}
	command, start := b.command(b.ctx, "search", "buffer"), time.Now()
	if err = command.Run(); err == nil {
		b.seconds(name+"_command", time.Since(start))
	}
	return err
}

// peakOfRun starts a server, uses it, and reports the most memory that it held.
func (b *bench) peakOfRun(name string, use func(*server) error) error {
	s, err := b.startSettled()
	if err != nil {
		return err
	}
	defer s.stop()
	if err = use(s); err != nil {
		return err
	}
	used, err := s.usage()
	if err == nil {
		b.figure(name+"_peak_mb", used.peak>>20)
	}
	return err
}

// pagesAfterAppends times the first visit of each page, and further ones that each follow an append.
func (b *bench) pagesAfterAppends(name string, s *server, live *corpus.Live) error {
	const visits, week = 6, "?from=2026-02-01&to=2026-02-07" // which has a tenth of the sessions
	for _, page := range []struct{ name, path string }{
		{"home", "/"}, {"session", "/s/" + strings.TrimSuffix(filepath.Base(live.Path), ".jsonl")},
		{"projects", "/projects"}, {"project", "/?project=project7"}, {"search", "/search?q=buffer"}, {"files", "/files"},
		{"usage_week", "/usage" + week}, {"usage_all", "/usage?from=all"}, {"log_week", "/log" + week},
	} {
		var times []time.Duration
		for range visits {
			err := live.AppendEdit()
			time.Sleep(10 * appendGap)
			_, took, getErr := s.get(page.path, nil)
			if err = cmp.Or(err, getErr); err != nil {
				return err
			}
			times = append(times, took)
		}
		b.seconds(name+"_"+page.name+"_first", times[0])
		b.seconds(name+"_"+page.name, percentile(times[1:], 50))
	}
	var files struct{ Total int }
	if err := s.getJSON("/api/files", &files); err != nil {
		return err
	}
	b.figure(name+"_files_changed", files.Total)
	return s.expectCurrent(live)
}
