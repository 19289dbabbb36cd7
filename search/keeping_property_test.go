package search

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"turnlog/parse/agents/agentstest"
	"turnlog/search/catalog"
	"turnlog/search/marks"
)

// story is one session's life, and what was promised about it so far.
type story struct {
	dice
	t     *testing.T
	agent agentstest.Agent
	home  string
	opts  Options
	lib   *Library

	agentstest.Conversation
	clock   time.Time
	words   int
	deleted bool
	kept    []string          // words that a copy has had, each of which was written once
	stars   []string          // the first word of each starred prompt
	links   map[string]string // the same, by token
}

func (s *story) word() string {
	s.words++
	return fmt.Sprintf("w%03dx", s.words)
}

func (s *story) newTurn(prompt string) agentstest.Turn {
	s.clock = s.clock.Add(time.Minute)
	turn := agentstest.Turn{At: s.clock, Prompt: prompt}
	if s.IntN(4) > 0 {
		turn.Output, turn.Reply = s.word()+"\n"+s.word(), s.word()
	}
	return turn
}

// change does one of the things that agents, scripts and people do to a transcript.
func (s *story) change() string {
	turns := slices.Clone(s.Turns)
	defer func() { s.Turns = turns }()
	if len(turns) < 2 {
		turns = append(turns, s.newTurn(s.word()), s.newTurn(s.word()))
		return "start"
	}
	some, last := &turns[s.IntN(len(turns))], &turns[len(turns)-1]
	switch s.IntN(9) {
	case 0:
		if s.agent.OnlyFailures {
			break // a short output of a failed call may only have stood in for its result, and is not kept
		}
		some.Output, _, _ = strings.Cut(some.Output, "\n")
		return "trim an output"
	case 1:
		turns = turns[:1+s.IntN(len(turns)-1)]
		return "rewind"
	case 2:
		turns = append(turns[:1+s.IntN(len(turns)-1)], s.newTurn(s.word()))
		return "rewind, and go on"
	case 3:
		*last = s.newTurn(last.Prompt)
		return "retry"
	case 4:
		turns = slices.Delete(turns, 0, 1)
		return "remove the first turn"
	case 5:
		last.Output, last.Reply = strings.TrimSpace(last.Output+"\n"+s.word()), last.Reply+" "+s.word()
		return "write on"
	case 6:
		if s.agent.Untimed {
			break
		}
		some.Prompt += " " + s.word()
		return "edit a prompt"
	}
	turns = append(turns, s.newTurn(s.word()))
	return "append"
}

func (s *story) currentWords() (words []string) {
	for _, turn := range s.Turns {
		words = append(words, strings.Fields(turn.Prompt+" "+turn.Output)...)
		if turn.Output != "" {
			words = append(words, strings.Fields(turn.Reply)...)
		}
	}
	return words
}

func (s *story) open() {
	var err error
	s.lib, err = Open(s.opts)
	must(s.t, err)
}

// restart sometimes starts from no index, with the litter of a copy that was cut short.
func (s *story) restart() {
	must(s.t, s.lib.Close())
	if s.IntN(2) == 0 {
		must(s.t, os.RemoveAll(s.opts.Dir))
		writeFile(s.t, filepath.Join(s.opts.DataDir, "kept", "1.tmp"), "PK")
	}
	s.open()
}

func (s *story) starAndLink(session *catalog.Session) {
	turn := 1 + s.IntN(len(s.Turns))
	word := strings.Fields(s.Turns[turn-1].Prompt)[0]
	s.links[session.Token(turn)] = word
	if s.IntN(3) == 0 {
		must(s.t, keeperOf(s.t, s.lib).SetStar(s.t.Context(), session, turn, true))
		s.stars = append(s.stars, word)
	}
}

func (s *story) check(after string) *catalog.Session {
	t, c := s.t, s.lib.Snapshot()
	t.Helper()
	zips, _ := filepath.Glob(filepath.Join(s.opts.DataDir, "kept", "*.zip"))
	if len(c.All()) != 1 || len(zips) != 1 || len(s.lib.Skipped()) > 0 || s.lib.Status().KeepProblem != "" {
		t.Fatalf("after %s: %d sessions, copies %v, skipped %v, %s", after, len(c.All()), zips, s.lib.Skipped(), s.lib.Status().KeepProblem)
	}
	session, current := c.Session(s.agent.SessionID(s.ID)), s.currentWords()
	exported := toJSON(whole(t, s.lib, session))
	for _, word := range s.kept {
		r := request(word)
		hits, isCurrent := searchWith(t, s.lib, r).Hits, slices.Contains(current, word)
		// A prompt that was sent again after an edit is in two turns that have nothing else in common.
		if len(hits) == 0 || len(hits) > 1 && !strings.Contains(textOf(t, s.lib, hits[1].Session, hits[1].Turn), `"user","seq":1`) {
			t.Fatalf("after %s: %s is found in %q", after, word, names(hits))
		}
		if len(hits) > 1 && !s.isPrompt(hits[0].Session, hits[0].Turn, word) {
			t.Fatalf("after %s: %s is found in %q", after, word, names(hits))
		}
		if !strings.Contains(textOf(t, s.lib, hits[0].Session, hits[0].Turn), word) || len(hits) == 1 && isCurrent != (hits[0].Session.Version == nil) {
			t.Fatalf("after %s: %s, current %v, is found in %q", after, word, isCurrent, names(hits))
		}
		if r.WithEarlier = false; strings.Contains(exported, word) != isCurrent || len(searchWith(t, s.lib, r).Hits) > 0 != isCurrent {
			t.Fatalf("after %s: %s is current: %v, but an export or a plain search says otherwise", after, word, isCurrent)
		}
	}
	for token, word := range s.links {
		if holder, turn := c.Follow(session, 1, token); holder != nil && !s.isPrompt(holder, turn, word) {
			t.Fatalf("after %s: the link to %s leads to %s/%d", after, word, holder.Key, turn)
		}
	}
	for _, word := range s.stars {
		if search(t, s.lib, "is:starred "+word).Total.Turns == 0 {
			t.Fatalf("after %s: the star on %s is lost", after, word)
		}
	}
	for _, hit := range search(t, s.lib, "is:starred").Hits {
		if !slices.ContainsFunc(s.stars, func(word string) bool { return s.isPrompt(hit.Session, hit.Turn, word) }) {
			t.Fatalf("after %s: a star has moved to %s/%d", after, hit.Session.Key, hit.Turn)
		}
	}
	return session
}

func (s *story) isPrompt(session *catalog.Session, id int, word string) bool {
	turn, err := s.lib.Turn(session, id)
	must(s.t, err)
	return strings.Contains(turn.Items[0].Content, word)
}

func textOf(t *testing.T, l *Library, s *catalog.Session, id int) string {
	t.Helper()
	turn, err := l.Turn(s, id)
	must(t, err)
	return toJSON(turn)
}

func TestKeptTextStaysReadableAndShowsOnce(t *testing.T) {
	agentstest.Each(t, func(t *testing.T, agent agentstest.Agent) {
		for seed := range uint64(*seeds) {
			if testing.Short() && seed > 0 {
				break
			}
			home := t.TempDir()
			s := &story{
				dice: dice{rand.New(rand.NewPCG(seed, uint64(len(agent.Name))))}, t: t, agent: agent, home: home, clock: agentstest.Start, links: map[string]string{},
				opts: Options{Dir: t.TempDir(), DataDir: t.TempDir(), OwnsData: true, Roots: rootsOfHome(t, home)},
			}
			s.ID = someUUID
			s.open()
			must(t, keeperOf(t, s.lib).KeepAll(true))
			var done []string
			for step := range 24 {
				what := "delete"
				if s.deleted = step > 0 && s.IntN(7) == 0; s.deleted {
					os.Remove(agent.Path(home, s.ID))
				} else {
					what = s.change()
					agent.Write(t, home, s.Conversation)
				}
				if s.IntN(5) == 0 {
					s.restart()
					what += " and restart"
				}
				refresh(t, s.lib)
				s.kept, done = slices.Compact(slices.Sorted(slices.Values(append(s.kept, s.currentWords()...)))), append(done, what)
				s.starAndLink(s.check(fmt.Sprint("seed ", seed, ": ", strings.Join(done, "; "))))
			}
			s.forgetEarlier()
			must(t, s.lib.Close())
		}
	})
}

func (s *story) forgetEarlier() {
	must(s.t, s.lib.Forget(s.t.Context(), s.lib.Snapshot().Session(s.agent.SessionID(s.ID)), true))
	session, current := s.lib.Snapshot().Session(s.agent.SessionID(s.ID)), s.currentWords()
	onDisk := allText(s.t, s.opts.Dir, s.opts.DataDir)
	for _, word := range s.kept {
		want := slices.Contains(current, word)
		if found := search(s.t, s.lib, word).Total.Turns > 0; found != want || strings.Contains(onDisk, word) != want {
			s.t.Errorf("after forgetting the earlier versions, %s is found: %v, and on the disk: %v", word, found, strings.Contains(onDisk, word))
		}
	}
	for _, star := range s.lib.Marks().Stars {
		if holder, _ := star.Locate(session); holder != session && star.Turn != marks.WholeSession {
			s.t.Errorf("the star %+v leads nowhere", star)
		}
	}
}
