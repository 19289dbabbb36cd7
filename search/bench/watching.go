package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"turnlog/search/bench/corpus"
	"turnlog/search/scan"
)

// watching is how soon an append shows, and what waiting for one costs, with a budget of watches.
type watching struct{ budget string }

func (w watching) measure(b *bench, name string) error {
	const transcripts, resumed, replies = 10_000, 8, 10
	const idleFor = time.Minute // which takes in a routine scan
	b.variables = []string{scan.BudgetVariable + "=" + w.budget}
	err := corpus.WriteShort(b.ctx, b.home, b.seed, transcripts-resumed)
	var sessions []*corpus.Live
	for i := 0; i < resumed && err == nil; i++ {
		var live *corpus.Live
		if live, err = corpus.StartSession(b.ctx, b.home, b.seed+uint64(i), 0); err == nil {
			defer live.Close()
			sessions, err = append(sessions, live), backdate(live.Path)
		}
	}
	if err != nil {
		return err
	}
	s, err := b.start()
	if err != nil {
		return err
	}
	defer s.stop()
	if _, err = s.reaches("complete"); err != nil {
		return err
	}
	time.Sleep(15 * time.Second) // for the index's merges; a server that polls is never quite at rest
	before, err := s.usage()
	time.Sleep(idleFor)
	after, usageErr := s.usage()
	if err = cmp.Or(err, usageErr); err != nil {
		return err
	}
	b.figure(name+"_idle_cpu_percent", fmt.Sprintf("%.2f", 100*(after.cpu-before.cpu).Seconds()/idleFor.Seconds()))

	var slowestResumed, slowestRunning time.Duration
	for i := range resumed + replies {
		time.Sleep(time.Duration(i) * 61 * time.Millisecond) // to meet the polls at any step
		took, err := s.replyShows(sessions[min(i, resumed-1)], "zqwatch"+string(rune('a'+i))+"x")
		if err != nil {
			return err
		} else if i < resumed {
			slowestResumed = max(slowestResumed, took)
		} else {
			slowestRunning = max(slowestRunning, took)
		}
	}
	b.figure(name+"_resumed_s", fmt.Sprintf("%.2f", slowestResumed.Seconds()))
	b.figure(name+"_running_s", fmt.Sprintf("%.2f", slowestRunning.Seconds()))
	return nil
}

// backdate makes a transcript and its folder older than all others.
func backdate(path string) error {
	longAgo := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	return cmp.Or(os.Chtimes(path, longAgo, longAgo), os.Chtimes(filepath.Dir(path), longAgo, longAgo))
}

// replyShows appends a reply, and returns the time until a search finds it.
func (s *server) replyShows(live *corpus.Live, word string) (time.Duration, error) {
	if err := live.AppendReply(word); err != nil {
		return 0, err
	}
	return s.until(time.Now(), time.Minute, func() (bool, error) {
		hits, err := s.search(`"` + word + `"`) // or a similar word would do
		return len(hits) > 0, err
	})
}
