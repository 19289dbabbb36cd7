package search

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bits-and-blooms/bitset"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/roots"
)

// catalog is what is shown at one moment. It is derived from the entries alone
// and never changes, so readers need no lock, and no order of events can make
// it differ from that of a fresh index.
type catalog struct {
	sessions []*Session // by last activity
	listed   []*Session // without the Unlisted
	byKey    map[string]*Session
	problems []Skipped
	perRoot  map[string]int

	agents, projects func() facet

	// A turn's slot is its place in these. Slots are in order of revision, and
	// stay the same for as long as the index is open.
	turns []turnRef
	shown *bitset.BitSet
}

type turnRef struct {
	session  int32 // in catalog.sessions
	id       int32
	revision uint32
	unix     int64
}

// shelfRoot stands in as the root of kept copies.
var shelfRoot = roots.Root{Root: parse.Root{Name: roots.KeptName}}

// candidate is a session on its way into the catalog.
type candidate struct {
	*Session
	place int // of its root among the roots
}

func newCatalog(all []roots.Root, x *index) *catalog {
	slots := len(*x.revisions.Load())
	c := &catalog{
		byKey:   make(map[string]*Session, len(x.entries)),
		perRoot: map[string]int{},
		turns:   make([]turnRef, slots),
		shown:   bitset.New(uint(slots)),
	}
	c.agents = c.facetOf(func(s *Session) string { return s.Agent })
	c.projects = c.facetOf(func(s *Session) string { return s.Project })
	candidates := make([]candidate, 0, len(x.entries))
	bestRank := map[string]int64{}
	for path, e := range x.entries {
		root, below := rootOf(all, path)
		if e.Kept {
			root, below = &shelfRoot, filepath.Base(path)
		}
		switch {
		case root == nil || !e.Absent.IsZero():
		case e.Problem != "":
			c.problems = append(c.problems, Skipped{path, e.Problem})
		case e.Session != nil:
			s := *e.Session
			s.AgentLabel, s.Root, s.FileID = agents.Label(s.Agent), root.Name, below
			s.name, s.from, s.slots, s.Process, s.local = path, x, e.slots, e.Process, root.Agent != ""
			s.entry, s.Kept = e, e.Kept
			s.Foreign = !s.local && !e.Kept && len(all) > 1 && root.Dir != s.File
			if !root.Main {
				s.FileID = root.Name + ":" + below
			}
			candidates = append(candidates, candidate{&s, slices.IndexFunc(all, func(r roots.Root) bool { return r.Name == root.Name })})
			if best, ok := bestRank[e.Copy.Of]; e.Copy.Of != "" && (!ok || e.Copy.Rank > best) {
				bestRank[e.Copy.Of] = e.Copy.Rank
			}
		}
	}
	candidates = slices.DeleteFunc(candidates, func(s candidate) bool {
		return s.entry.Copy.Of != "" && s.entry.Copy.Rank < bestRank[s.entry.Copy.Of]
	})
	candidates = c.assignKeys(all, candidates)

	slices.SortFunc(candidates, func(a, b candidate) int {
		if order := b.UpdatedAt.Compare(a.UpdatedAt); order != 0 {
			return order
		}
		return strings.Compare(a.Key, b.Key)
	})
	for i, s := range candidates {
		c.sessions = append(c.sessions, s.Session)
		if !s.Unlisted {
			c.listed = append(c.listed, s.Session)
			c.perRoot[s.Root]++
		}
		for n, turn := range s.Outline {
			slot := s.slots[n]
			c.turns[slot] = turnRef{int32(i), int32(turn.ID), turn.Revision, turn.Unix}
			c.shown.Set(uint(slot))
		}
	}
	return c
}

// assignKeys gives each session its address, and drops identical copies. Of
// sessions that claim one id, the earliest keeps it.
func (c *catalog) assignKeys(all []roots.Root, candidates []candidate) []candidate {
	claims := make(map[string][]candidate, len(candidates))
	for _, s := range candidates {
		key := urlSafe(s.ID)
		claims[key] = append(claims[key], s)
	}
	kept := candidates[:0]
	for key, rivals := range claims {
		slices.SortFunc(rivals, func(a, b candidate) int {
			return cmp.Or(a.StartedAt.Compare(b.StartedAt), b.claim()-a.claim(), a.place-b.place, strings.Compare(a.name, b.name))
		})
		first := len(kept)
		for _, s := range rivals {
			if i := slices.IndexFunc(kept[first:], s.identical); i >= 0 {
				kept[first+i].copies = append(kept[first+i].copies, s.Session)
				continue
			}
			// A copy takes the suffix that its original had, if that is free.
			s.Key = key
			for _, file := range []string{s.lastingPath(all), s.name} {
				if c.byKey[s.Key] != nil {
					s.Key = fmt.Sprintf("%s~%08x", key, crc32.ChecksumIEEE([]byte(file)))
				}
			}
			c.byKey[s.Key] = s.Session
			kept = append(kept, s)
		}
	}
	return kept
}

// lastingPath names a session's original in a way that does not change with a
// root's name, since links and stars depend on it.
func (s candidate) lastingPath(all []roots.Root) string {
	if root, _ := rootOf(all, s.File); root != nil && root.Agent == "" && !root.Main {
		return s.File + s.Row
	}
	return cmp.Or(s.entry.FileID, s.FileID)
}

// claim puts originals before kept copies, and the fullest copy before the others.
func (s candidate) claim() (items int) {
	if !s.Kept {
		return math.MaxInt32
	}
	for _, turn := range s.Outline {
		items += int(turn.Shape[1])
	}
	return items
}

func (a candidate) identical(b candidate) bool {
	return a.Agent == b.Agent && slices.EqualFunc(a.Outline, b.Outline, func(x, y TurnInfo) bool { return x.Hash == y.Hash })
}

var unsafeInKey = regexp.MustCompile(`[^A-Za-z0-9_.-]+|^\.+`)

const maxKeyBytes = 128

func urlSafe(id string) string {
	plain := func(r rune) bool { return 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '-' }
	if strings.TrimFunc(id, plain) != "" { // the usual ids skip the slow expression
		id = unsafeInKey.ReplaceAllString(id, "-")
	}
	return cmp.Or(id[:min(len(id), maxKeyBytes)], "-")
}

// find returns the session that is, or has a copy that is, what the test seeks.
func (c *catalog) find(test func(*Session) bool) *Session {
	for _, s := range c.sessions {
		if test(s) || slices.ContainsFunc(s.copies, test) {
			return s
		}
	}
	return nil
}
