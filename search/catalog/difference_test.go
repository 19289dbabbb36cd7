package catalog

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// The list is ordered by what depends on each session's ancestors, so it also shows whether descendants are renewed.
func TestAMergedListEqualsAFreshOne(t *testing.T) {
	type entry struct {
		*Session
		ancestors int
	}
	order := func(a, b entry) int { return cmp.Or(a.ancestors-b.ancestors, ByStart(a.Session, b.Session)) }
	entries := func(c *Snapshot, sessions []*Session) (all []entry) {
		for _, s := range sessions {
			all = append(all, entry{s, len(c.Ancestors(s))})
		}
		return all
	}
	random := rand.New(rand.NewPCG(1, 2))
	id := func() string { return fmt.Sprint("s", random.IntN(15)) }
	builders, files := [2]*Builder{NewBuilder(0), NewBuilder(0)}, [2][20]*Session{}
	var snapshots []*Snapshot
	var last *Snapshot
	var list []entry
	for step := range 3000 {
		which := step / 50 % 2
		for range random.IntN(4) {
			n := random.IntN(len(files[which]))
			if old := files[which][n]; old != nil {
				builders[which].Remove(old)
			}
			if random.IntN(4) > 0 {
				s := sessionIn(id(), fmt.Sprint("/home/", random.IntN(2), "/shop"))
				s.File, s.Digest, s.StartedAt = fmt.Sprint(n), random.Uint64N(3), time.Unix(random.Int64N(5), 0)
				s.Parent, s.ForkedFrom = []string{id(), "", ""}[random.IntN(3)], []string{id(), "", ""}[random.IntN(3)]
				builders[which].Add(s)
				files[which][n] = s
			}
		}
		snapshots = append(snapshots, builders[which].Snapshot())
		now := snapshots[max(0, step-random.IntN(3))] // requests overtake each other
		changed := now.Since(last)
		last, list = now, Merge(list, func(e entry) bool { return changed.Gone(e.Session) }, entries(now, changed.New), order)
		if fresh := slices.SortedFunc(slices.Values(entries(now, now.All())), order); !slices.Equal(list, fresh) {
			t.Fatalf("after step %d the merged list of %d differs from a fresh one of %d", step, len(list), len(fresh))
		}
	}
}

func TestOnlyAChangedSessionAndItsDescendantsAreNew(t *testing.T) {
	b, running, child := NewBuilder(0), sessionIn("a", ""), sessionIn("child", "")
	child.Parent = "a"
	for _, s := range []*Session{running, child, sessionIn("other", "")} {
		b.Add(s)
	}
	before := b.Snapshot()
	b.Remove(running)
	b.Add(sessionIn("a", ""))
	now := b.Snapshot()
	if d := now.Since(before); !slices.Equal(d.New, []*Session{now.Session("a"), child}) || !d.Gone(running) || d.Gone(now.Session("other")) {
		t.Errorf("%d sessions are new, want the changed one and its sub-agent", len(d.New))
	}
}
