package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"turnlog/search/bench/corpus"
)

const (
	appends = 300
	// appendGap is long enough for each append to be read by itself.
	appendGap = 50 * time.Millisecond
	// keptGap makes the appends last until a kept session has been copied again.
	keptGap = time.Second
)

// allDayRows measure what it costs to leave turnlog running. They need Linux.
var allDayRows = []row{
	{"append_alone", appendCost{}.measure},
	{"append_10k_sessions", appendCost{others: 10_000}.measure},
	{"append_100k_sessions", appendCost{others: 100_000}.measure},
	{"append_20mb", appendCost{size: 20e6}.measure},
	{"append_500mb", appendCost{size: 500e6}.measure},
	{"append_kept_20mb", appendCost{size: 20e6, kept: true}.measure},
	{"long_turn", (*bench).longTurn},
	{"rewritten", (*bench).rewritten},
	{"node_modules", (*bench).nodeModules},
	{"many", (*bench).manySessions},
	{"watch_all", watching{}.measure},
	{"watch_none", watching{"0"}.measure},
}

// startSettled returns a server that has nothing left to do.
func (b *bench) startSettled() (*server, error) {
	s, err := b.start()
	if err != nil {
		return nil, err
	}
	if _, err = s.reaches("complete"); err == nil {
		err = s.awaitRest()
	}
	if err != nil {
		s.stop()
	}
	return s, err
}

// awaitRest returns after two seconds in which the server has used next to no CPU.
func (s *server) awaitRest() error {
	before := usage{cpu: -time.Hour}
	_, err := s.until(time.Now(), longestWait, func() (bool, error) {
		time.Sleep(settleTime)
		now, err := s.usage()
		rests := now.cpu-before.cpu <= clockTick
		before = now
		return rests, cmp.Or(err, s.ctx.Err())
	})
	return err
}

// repeat calls write again and again, and returns the bytes that it wrote and what that cost the server.
func (s *server) repeat(gap time.Duration, write func() (int, error)) (bytes int, cost usage, err error) {
	_, err = write() // not counted: the first append since the start reads the whole file
	err = cmp.Or(err, s.awaitRest())
	before, usageErr := s.usage()
	err = cmp.Or(err, usageErr)
	for i := 0; i < appends && err == nil; i++ {
		var length int
		length, err = write()
		bytes, err = bytes+length, cmp.Or(err, s.ctx.Err())
		time.Sleep(gap)
	}
	after, usageErr := s.usage()
	return bytes, usage{cpu: after.cpu - before.cpu, written: after.written - before.written, bytes: after.bytes}, cmp.Or(err, usageErr)
}

// expectCurrent checks that the server keeps up with a session, so that no figure is low for lack of work.
func (s *server) expectCurrent(live *corpus.Live) error {
	_, err := s.replyShows(live, "zqlast")
	return err
}

// appendCost is the CPU time for a line that is appended to a session.
type appendCost struct {
	size   int64 // of the session
	others int   // sessions
	kept   bool
}

func (c appendCost) measure(b *bench, name string) error {
	live, err := corpus.StartSession(b.ctx, b.home, b.seed, c.size)
	if err != nil {
		return err
	}
	defer live.Close()
	if err = corpus.WriteShort(b.ctx, b.home, b.seed, c.others); err == nil && c.kept {
		err = b.command(b.ctx, "keep", "on").Run()
	}
	if err != nil {
		return err
	}
	s, err := b.startSettled()
	if err != nil {
		return err
	}
	defer s.stop()
	gap := appendGap
	if c.kept {
		gap = keptGap
	}
	_, cost, err := s.repeat(gap, live.AppendLine)
	if err = cmp.Or(err, s.expectCurrent(live)); err == nil {
		b.figure(name+"_ms", fmt.Sprintf("%.2f", 1000*cost.cpu.Seconds()/appends))
		b.figure(name+"_memory_mb", cost.bytes>>20)
	}
	return err
}

// longTurn appends to a turn of 5,000 calls, and counts what is written until the server has exited.
func (b *bench) longTurn(name string) error {
	live, err := corpus.StartSession(b.ctx, b.home, b.seed, 0)
	for i := 0; i < 5000 && err == nil; i++ {
		_, err = live.AppendCall()
	}
	if err != nil {
		return err
	}
	defer live.Close()
	s, err := b.startSettled()
	if err != nil {
		return err
	}
	before, _ := s.usage() // repeat reports a failure
	appended, cost, err := s.repeat(appendGap, live.AppendCall)
	err = cmp.Or(err, s.expectCurrent(live))
	if s.stop(); err != nil {
		return err
	}
	written := max(cost.written, writtenBy(s.process.ProcessState)-before.written)
	b.figure(name+"_append_ms", fmt.Sprintf("%.2f", 1000*cost.cpu.Seconds()/appends))
	b.figure(name+"_written_per_byte", fmt.Sprintf("%.1f", float64(written)/float64(appended)))
	return b.againstFresh(name)
}

// againstFresh reports the size of the index as a multiple of a new one's.
func (b *bench) againstFresh(name string) error {
	size, err := diskBytes(b.data)
	if err != nil {
		return err
	}
	fresh := *b
	fresh.data += "-fresh"
	s, err := fresh.startSettled()
	if err != nil {
		return err
	}
	s.stop()
	freshSize, err := diskBytes(fresh.data)
	if err == nil {
		b.figure(name+"_index_ratio", fmt.Sprintf("%.2f", float64(size)/float64(freshSize)))
	}
	return err
}

// rewritten changes every turn of every file three times, deletes half of the files, and then only waits.
func (b *bench) rewritten(name string) error {
	const waiting = 90 * time.Second
	c, err := corpus.Write(b.ctx, b.home, corpus.Options{Seed: b.seed, Bytes: 100e6})
	if err != nil {
		return err
	}
	s, err := b.startSettled()
	if err != nil {
		return err
	}
	defer s.stop()
	for round := 0; round < 3 && err == nil; round++ {
		for i, t := range c.Transcripts {
			content, readErr := os.ReadFile(t.Path)
			err = cmp.Or(err, readErr, os.WriteFile(t.Path, bytes.ReplaceAll(content, []byte(" the "), []byte(" the very ")), 0o600))
			if round == 2 && i%2 == 0 {
				err = cmp.Or(err, os.Remove(t.Path))
			}
		}
		err = cmp.Or(err, s.awaitRest())
	}
	select {
	case <-time.After(waiting):
	case <-b.ctx.Done():
	}
	if err = cmp.Or(err, b.ctx.Err()); err != nil {
		return err
	}
	return b.againstFresh(name)
}

// nodeModules counts the watches that a thousand packages add to a further root.
func (b *bench) nodeModules(name string) error {
	root := filepath.Join(b.home, "work")
	settings, _ := json.Marshal(map[string]any{"version": 1, "roots": []string{root}}) // of strings and numbers
	err := cmp.Or(os.MkdirAll(filepath.Join(root, "app"), 0o700), os.MkdirAll(b.data, 0o700), os.WriteFile(filepath.Join(b.data, "settings.json"), settings, 0o600))
	var counts [2]int
	for i := 0; i < len(counts) && err == nil; i++ {
		for n := range 1000 * i {
			err = cmp.Or(err, os.MkdirAll(filepath.Join(root, "app", "node_modules", fmt.Sprint("package", n), "lib"), 0o700))
		}
		s, startErr := b.startSettled()
		if startErr != nil {
			return startErr
		}
		counts[i] = s.watches()
		s.stop()
	}
	if err == nil {
		b.figure("watches", counts[0])
		b.figure(name+"_watches", counts[1]-counts[0])
	}
	return err
}
