// Package corpus fills a home folder with made-up transcripts, for benchmarks
// and tests. The same seed and Go version give the same bytes.
package corpus

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// Options say what to write.
type Options struct {
	Seed       uint64
	Bytes      int64 // of the ordinary transcripts together; the last one goes past it
	GiantBytes int64 // about the size of one more transcript, if not 0
}

// Corpus is what was written.
type Corpus struct {
	Bytes       int64
	Transcripts []Transcript
}

// Transcript is one file of a Corpus.
type Transcript struct {
	Agent, ID, Path string
	Turns           int
	Bytes           int64
	Needle          Needle
}

// Needle is a word that occurs once in the whole corpus.
type Needle struct {
	Word string
	Turn int
	Role string // the type of its item
}

// Largest returns the transcript with the most bytes.
func (c *Corpus) Largest() Transcript {
	return slices.MaxFunc(c.Transcripts, func(a, b Transcript) int { return cmp.Compare(a.Bytes, b.Bytes) })
}

// bytesPerTurn is the average in a Codex transcript.
const bytesPerTurn = 55_000

// Write puts transcripts where their agents would keep them below home.
func Write(ctx context.Context, home string, options Options) (*Corpus, error) {
	a, err := newAuthor(options.Seed)
	if err != nil {
		return nil, err
	}
	c := &Corpus{}
	for err == nil && c.Bytes < options.Bytes {
		err = cmp.Or(c.add(home, a, someAgent(a), a.skewed(1.4, 1.2, 399)+1), ctx.Err())
	}
	if err == nil && options.GiantBytes > 0 {
		err = c.add(home, a, codex, int(options.GiantBytes/bytesPerTurn)+1)
	}
	return c, err
}

// agent is one client's way of saving a session.
type agent struct {
	name string
	// place returns the transcript's path, after making any file that belongs beside it.
	place func(home string, s *session) (string, error)
	write func(s *session)
}

func someAgent(a *author) agent {
	switch roll := a.Float64(); {
	case roll < 0.45:
		return codex
	case roll < 0.9:
		return claude
	}
	return vscode
}

// session is a conversation on its way into a file.
type session struct {
	*author
	id, cwd string
	turns   []turn
	clock   time.Time
	text    []byte
}

// tick moves the session's clock on, and returns the new time.
func (s *session) tick() time.Time {
	s.clock = s.clock.Add(2 * time.Second)
	return s.clock
}

func (s *session) timestamp() string { return s.tick().Format("2006-01-02T15:04:05.000Z") }

func (s *session) line(format string, args ...any) {
	s.text = append(fmt.Appendf(s.text, format, args...), '\n')
}

var (
	products = []string{"shop", "ledger", "atlas", "relay", "quartz", "harbor"}
	parts    = []string{"api", "web", "cli", "infra"}
	firstDay = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
)

func (c *Corpus) add(home string, a *author, by agent, turns int) error {
	s := &session{
		author: a, id: a.uuid(), cwd: "/home/dev/" + pick(a, products) + "-" + pick(a, parts),
		clock: firstDay.Add(time.Duration(a.IntN(350*24*3600)) * time.Second),
	}
	for range turns {
		s.turns = append(s.turns, a.turn())
	}
	needle := a.plant(s.turns)
	path, err := by.place(home, s)
	if err != nil {
		return err
	}
	by.write(s)
	size := int64(len(s.text))
	c.Bytes += size
	c.Transcripts = append(c.Transcripts, Transcript{by.name, s.id, path, turns, size, needle})
	return s.save(path)
}

// save dates the file as the session, since one with today's date would be taken for that of a running session.
func (s *session) save(path string) error {
	return cmp.Or(writeFile(path, s.text), os.Chtimes(path, s.clock, s.clock))
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
