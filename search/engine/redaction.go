package engine

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/bits-and-blooms/bitset"
	"golang.org/x/sync/errgroup"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/projects"
	"turnlog/search/query"
	"turnlog/search/results"
)

// Redacted is a session with query.Redacted in place of what must not be searched.
type Redacted struct {
	Fields *parse.Session // without turns
	// Turns has the text of those that differ, by their place in the Outline.
	// The one that the title counts for includes that.
	Turns map[int]*index.Substitute
}

// redaction is what a search knows of the sessions that it has had redacted.
type redaction struct {
	fields      map[*catalog.Session]*parse.Session
	substitutes map[uint]*index.Substitute
	unchecked   *bitset.BitSet // the turns of all others
}

// rareTurns is the count below which one turn more or less changes a word's weight noticeably.
const rareTurns = 24

// SearchRedacted is Search as if the index held only what redact leaves, so that
// no hit, order, missing word or correction can confirm a guess at the rest.
//
// Redacting every session would take too long. So it searches, redacts the sessions
// of the hits and those that decide a word's weight, and searches again, until no
// other session comes up. The counts of the page still include the others.
// Several goroutines call redact at once.
func (e *Engine) SearchRedacted(ctx context.Context, r Request, redact func(*catalog.Session) (Redacted, error)) (*results.Page, error) {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	page := &results.Page{Query: r.Query, Unfinished: !e.opts.Searchable()}
	err := e.opts.Folder.With(func(opened *index.Index) error {
		view := opened.View().WithoutNotes()
		slots := view.Slots()
		r.redaction = &redaction{map[*catalog.Session]*parse.Session{}, map[uint]*index.Substitute{}, poolOf(slots, r)}
		c := newCaches(view, r)
		for more := 0; ; more = 2*more + 1 {
			var next []*catalog.Session
			timedOut, err := e.executeIn(ctx, opened, c, r, func(x *executor) {
				x.rank()
				wanted := r.Offset + r.Limit + 1
				found := x.turnsInOrder(wanted + more)
				next = x.uncheckedSessions(r.redaction, found[:min(wanted, len(found))])
				if len(next) == 0 {
					x.fillTurns(page, found, r)
				} else {
					next = x.uncheckedSessions(r.redaction, found)
				}
			})
			if page.TimedOut = timedOut; err != nil || timedOut || len(next) == 0 {
				return err
			}
			before := len(r.redaction.substitutes)
			if err := r.redaction.addAll(slots, next, redact); err != nil {
				return err
			}
			if len(r.redaction.substitutes) > before {
				c = newCaches(view.With(r.redaction.substitutes), r)
			}
		}
	})
	return page, err
}

func (r *redaction) addAll(slots *index.Slots, sessions []*catalog.Session, redact func(*catalog.Session) (Redacted, error)) error {
	var adding sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range sessions {
		group.Go(func() error {
			redacted, err := redact(s)
			adding.Lock()
			defer adding.Unlock()
			r.add(slots, s, redacted)
			return err
		})
	}
	return group.Wait()
}

func (r *redaction) add(slots *index.Slots, s *catalog.Session, redacted Redacted) {
	first, end := slots.Range(slots.Number(s))
	r.fields[s] = redacted.Fields
	r.unchecked.FlipRange(first, end)
	for turn, substitute := range redacted.Turns {
		r.substitutes[first+uint(turn)] = substitute
	}
}

// uncheckedSessions lists the sessions that a page depends on, and that are not redacted yet.
func (x *executor) uncheckedSessions(r *redaction, found []candidate) (sessions []*catalog.Session) {
	add := func(slot uint) {
		if s, _ := x.slots.Turn(slot); r.unchecked.Test(slot) && !slices.Contains(sessions, s) {
			sessions = append(sessions, s)
		}
	}
	for _, c := range found {
		add(uint(c.slot))
	}
	for _, slot := range x.leading {
		add(slot)
	}
	for _, w := range x.words {
		for _, lookup := range w.lookups[index.Messages] {
			if turns := lookup.withWord.Intersection(x.pool); turns.Count() < rareTurns {
				for slot := range turns.EachSet() {
					add(slot)
				}
			}
		}
		// Whether a word is corrected, and whether it weighs, depends on whether any turn has it.
		if turns := w.parts[index.Messages].may.Union(w.parts[index.Details].may); w.IsMarked() && turns.DifferenceCardinality(r.unchecked) == 0 {
			if slot, found := turns.NextSet(0); found {
				add(slot)
			}
		}
	}
	return sessions
}

// excused returns the turns that a negated condition may not leave out yet,
// because it might do so for what will be redacted.
func (r *redaction) excused(c query.Condition) *bitset.BitSet {
	if c.Filter != nil && (c.Filter.On() == query.Times || c.Filter.On() == query.Stars) {
		return nil
	}
	return r.unchecked
}

// agrees reports whether a filter that holds for a session does so once that is redacted.
func (r *redaction) agrees(holds query.SessionTest, s *catalog.Session) bool {
	if r == nil || r.fields[s] == nil {
		return true
	}
	redacted := s.WithFields(r.fields[s])
	if redacted.Cwd != s.Cwd || !slices.Equal(r.fields[s].Folders, s.Fields().Folders) {
		redacted.Membership = projects.None // its names are made from those paths
	}
	return holds(redacted)
}
