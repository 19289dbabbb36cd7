package search

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/bits-and-blooms/bitset"

	"turnlog/search/query"
)

const (
	// Deadline is when a search stops, and returns what it has.
	Deadline = 10 * time.Second
	// hitsPerSession is how many hits a session gets before the others have theirs.
	hitsPerSession = 3
)

// Search returns matching turns. Hits in titles, prompts and replies come
// first, by relevance, and then the others, newest first. Within each of the
// two, a session's fourth and later hits come after those of other sessions.
func (l *Library) Search(ctx context.Context, r Request) (*Results, error) {
	return l.search(ctx, r, func(f *finder, results *Results) {
		page := f.turnsInOrder(r.Offset + r.Limit + 1)
		page, results.More = pageOf(page, r)
		f.settleFew(200)
		results.Hits = f.hits(page)
	})
}

// SearchSessions is Search by session: each has its best hits, and stands where
// the best of them would.
func (l *Library) SearchSessions(ctx context.Context, r Request) (*Results, error) {
	return l.search(ctx, r, func(f *finder, results *Results) {
		var firsts, shown []match
		firsts, results.More = pageOf(f.sessionsInOrder(r.Offset+r.Limit+1), r)
		var sizes []int
		for _, first := range firsts {
			session := f.catalog.sessions[f.sessionOf(first.slot)]
			best := f.bestOf(session, first)
			results.Groups = append(results.Groups, Group{Session: session, More: len(best) > hitsPerSession})
			best = best[:min(len(best), hitsPerSession)]
			shown, sizes = append(shown, best...), append(sizes, len(best))
		}
		f.settleFew(16)
		hits := f.hits(shown)
		for i, size := range sizes {
			results.Groups[i].Hits, hits = hits[:size:size], hits[size:]
		}
		f.addFacets(results)
	})
}

func pageOf(matches []match, r Request) (page []match, more bool) {
	page = matches[min(r.Offset, len(matches)):]
	return page[:min(r.Limit, len(page))], len(page) > r.Limit
}

func (l *Library) search(ctx context.Context, r Request, fill func(*finder, *Results)) (*Results, error) {
	start := time.Now()
	results := &Results{Unfinished: !l.Status().Searchable}
	if r.Query.Empty() {
		results.Exact = !results.Unfinished
		return results, nil
	}
	timedOut, err := l.find(ctx, r.Query, r.Within, func(f *finder) {
		f.newest = r.Newest
		fill(f, results)
		results.Total = int(f.matched[anywhere].Count())
		results.Unfinished = results.Unfinished || f.partial
		results.Exact = f.undecided().None()
	})
	if err != nil {
		return nil, err
	}
	results.TimedOut, results.Took = timedOut, time.Since(start)
	results.Exact = results.Exact && !results.TimedOut && !results.Unfinished
	return results, nil
}

// find plans a query and hands it to work. It is an error if ctx is cancelled,
// but not if time runs out.
func (l *Library) find(ctx context.Context, q *query.Query, within func(*Session) bool, work func(*finder)) (timedOut bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	defer context.AfterFunc(l.ctx, cancel)()
	err = l.using(func(x *index) error {
		f := &finder{ctx: ctx, library: l, index: x, catalog: x.catalog.Load(), wanted: q.Wanted()}
		if f.plan, err = x.plan(ctx, f.catalog, q, within, l.Choices().Stars); err != nil {
			if ctx.Err() != nil {
				return nil
			}
			return l.damaged(err)
		}
		for t, estimate := range f.tiers {
			f.matched[t], f.refuted[t] = estimate.sure.Clone(), bitset.New(estimate.sure.Len())
		}
		work(f)
		for _, e := range f.examiners {
			e.release()
		}
		return f.err
	})
	if errors.Is(ctx.Err(), context.Canceled) {
		return false, ctx.Err()
	}
	return ctx.Err() != nil, err
}

func (f *finder) turnsInOrder(limit int) (found []match) {
	taken := bitset.New(f.catalog.shown.Len())
	perSession := map[int32]int{}
	crowds := func(slot uint) bool {
		return taken.Test(slot) || !f.newest && perSession[f.sessionOf(slot)] >= hitsPerSession
	}
	for _, t := range f.order() {
		clear(perSession)
		for _, skip := range []func(uint) bool{crowds, taken.Test} {
			for m := range f.matches(t, f.catalog.shown, skip) {
				if found = append(found, m); len(found) >= limit {
					return found
				}
				taken.Set(m.slot)
				perSession[f.sessionOf(m.slot)]++
			}
		}
	}
	return found
}

// sessionsInOrder returns the best match of each session.
func (f *finder) sessionsInOrder(limit int) (found []match) {
	seen := make([]bool, len(f.catalog.sessions))
	for _, t := range f.order() {
		for m := range f.matches(t, f.catalog.shown, func(slot uint) bool { return seen[f.sessionOf(slot)] }) {
			if found = append(found, m); len(found) >= limit {
				return found
			}
			seen[f.sessionOf(m.slot)] = true
		}
	}
	return found
}

// bestOf returns a session's matches, up to one more than it may show.
func (f *finder) bestOf(s *Session, first match) []match {
	pool := bitset.New(f.catalog.shown.Len())
	s.addTo(pool)
	best := []match{first}
	taken := func(slot uint) bool { return slices.ContainsFunc(best, func(m match) bool { return m.slot == slot }) }
	for _, t := range f.order() {
		for m := range f.matches(t, pool, taken) {
			if best = append(best, m); len(best) > hitsPerSession {
				return best
			}
		}
	}
	return best
}

func (f *finder) undecided() *bitset.BitSet {
	return f.tiers[anywhere].may.Difference(f.matched[anywhere]).Difference(f.refuted[anywhere])
}

// settleFew makes the total exact, if that takes reading no more than so many turns.
func (f *finder) settleFew(most uint) {
	if open := f.undecided(); open.Count() <= most {
		f.decide(anywhere, slices.Collect(open.EachSet()))
	}
}

// snippetTime is granted for showing the hits of a search whose time has run out.
const snippetTime = time.Second

func (f *finder) hits(matches []match) []Hit {
	if deadline, _ := f.ctx.Deadline(); time.Until(deadline) < snippetTime && !errors.Is(f.ctx.Err(), context.Canceled) {
		defer func(searching context.Context) { f.ctx = searching }(f.ctx)
		var cancel context.CancelFunc
		f.ctx, cancel = context.WithTimeout(f.library.ctx, snippetTime)
		defer cancel()
	}
	hits := make([]Hit, len(matches))
	for i, m := range matches {
		ref := f.catalog.turns[m.slot]
		hits[i] = Hit{Session: f.catalog.sessions[ref.session], Turn: int(ref.id), Time: time.Unix(ref.unix, 0).UTC()}
	}
	f.inParallel(len(matches), func(e *examiner, i int) {
		e.turnTo(matches[i].slot)
		e.locate(&hits[i], matches[i].tier)
	})
	return hits
}
