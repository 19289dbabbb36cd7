package changes

import (
	"cmp"
	"context"
	"slices"

	"turnlog/search/catalog"
	"turnlog/search/facts"
)

// edits is what a Log is made from: the changes in one snapshot's sessions, copies included. It never changes.
type edits struct {
	snapshot    *catalog.Snapshot
	transcripts []transcript // originalsFirst
	changes     []*Change    // oldestFirst
}

// transcript is a session that has changes.
type transcript struct {
	*catalog.Session
	forks   int
	changes []*Change
}

// originalsFirst puts originals before their copies. If a copy does not name its original, it takes the one that stopped first.
func originalsFirst(a, b transcript) int {
	return cmp.Or(a.forks-b.forks, a.StartedAt.Compare(b.StartedAt), a.UpdatedAt.Compare(b.UpdatedAt), cmp.Compare(a.Key, b.Key))
}

// updated returns the edits as they are now, and reads only the sessions that have changed.
// It takes those that keep accepts, or all if keep is nil.
func (e edits) updated(ctx context.Context, r Reader, keep func(*catalog.Session) bool) (edits, error) {
	snapshot := r.Snapshot()
	changed := snapshot.Since(e.snapshot)
	sessions := changed.New
	if keep != nil {
		sessions = slices.DeleteFunc(slices.Clone(sessions), func(s *catalog.Session) bool { return !keep(s) })
	}
	var transcripts []transcript
	var changes []*Change
	err := facts.Each(ctx, r, sessions, func(s *catalog.Session, f *facts.Session) {
		if own := changesIn(s, f); len(own) > 0 {
			transcripts, changes = append(transcripts, transcript{s, len(snapshot.Origins(s)), own}), append(changes, own...)
		}
	})
	return edits{
		snapshot,
		catalog.Merge(e.transcripts, func(t transcript) bool { return changed.Gone(t.Session) }, transcripts, originalsFirst),
		catalog.Merge(e.changes, func(c *Change) bool { return changed.Gone(c.Session) }, changes, oldestFirst),
	}, err
}

// withoutCopies lists each edit once, oldest first.
func (e edits) withoutCopies() []*Change {
	seen, copies := make(owners, len(e.changes)), map[*Change]bool{}
	for _, t := range e.transcripts {
		for _, c := range t.changes {
			if seen.isCopy(c) {
				copies[c] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(e.changes), func(c *Change) bool { return copies[c] })
}
