// Package engine runs queries against an index.
//
// plan.go asks the index for which turns each piece of a query surely holds, and for
// which it may. executor.go takes the candidates in the order of rank.go's scores,
// and has verifier.go read the doubtful ones until the page is full.
package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/marks"
	"turnlog/search/projects"
	"turnlog/search/query"
	"turnlog/search/results"
)

// Deadline is when a search stops, and returns what it has.
const Deadline = 10 * time.Second

// Options are what an Engine works with.
type Options struct {
	Folder *index.Folder
	Marks  func() *marks.Marks
	// Searchable reports whether the index has the messages of every transcript.
	Searchable func() bool
	// Closing ends all searches.
	Closing context.Context
}

// Engine is safe for concurrent use.
type Engine struct {
	opts Options

	mu     sync.Mutex
	caches *caches
}

// New returns an Engine.
func New(opts Options) *Engine { return &Engine{opts: opts} }

// Request asks for one page of results.
type Request struct {
	Query *query.Query
	// Offset and Limit count turns for Search, and sessions for SearchSessions.
	Offset, Limit int
	// Within, if set, picks the sessions to search. The others count for
	// nothing, in totals and ranking too.
	Within func(*catalog.Session) bool
	// WithEarlier searches the earlier versions of kept sessions too.
	WithEarlier bool

	withUnlisted bool
	redaction    *redaction
}

// Search returns matching turns, the best first.
func (e *Engine) Search(ctx context.Context, r Request) (*results.Page, error) {
	return e.search(ctx, r, func(x *executor, page *results.Page) {
		x.fillTurns(page, x.turnsInOrder(r.Offset+r.Limit+1), r)
		x.settleIfFew(200)
	})
}

func (x *executor) fillTurns(page *results.Page, found []candidate, r Request) {
	page.Query, page.Offset, page.More = x.query, r.Offset, len(found) > r.Offset+r.Limit
	if len(found) > r.Offset {
		page.Hits = x.hits(found[r.Offset:min(r.Offset+r.Limit, len(found))])
	}
}

// SearchSessions is Search by session: each has its best hits, and stands where
// the best of them would. An Offset past the end gives the last page.
func (e *Engine) SearchSessions(ctx context.Context, r Request) (*results.Page, error) {
	return e.search(ctx, r, func(x *executor, page *results.Page) {
		firsts := x.sessionsInOrder(r.Offset + r.Limit + 1)
		if len(firsts) == 0 {
			return
		}
		if page.Offset = r.Offset; r.Offset >= len(firsts) {
			page.Offset = (len(firsts) - 1) / r.Limit * r.Limit
		}
		page.More = len(firsts) > page.Offset+r.Limit
		page.AfterWeak = page.Offset > 0 && x.isWeak(firsts[page.Offset-1])
		var shown []candidate
		var sizes []int
		for _, first := range firsts[page.Offset:min(page.Offset+r.Limit, len(firsts))] {
			session := x.slots.Sessions[x.sessionOf(uint(first.slot))]
			best, more := x.bestOf(session, first)
			page.Groups = append(page.Groups, results.Group{Session: session, More: more})
			shown, sizes = append(shown, best...), append(sizes, len(best))
		}
		x.settleIfFew(16)
		x.addFacets(page)
		hits := x.hits(shown)
		for i, size := range sizes {
			page.Groups[i].Hits, hits = hits[:size:size], hits[size:]
		}
	})
}

// Correct returns the query as a search would spell it.
func (e *Engine) Correct(ctx context.Context, q *query.Query) (corrected *query.Query, err error) {
	r := Request{Query: q, WithEarlier: true}
	err = e.opts.Folder.With(func(opened *index.Index) error {
		return withPlanner(ctx, e.cachesFor(opened.View(), r), r, nil, func(p *planner) error {
			err := p.correctSpelling()
			corrected = p.query
			return err
		})
	})
	return corrected, err
}

func (e *Engine) search(ctx context.Context, r Request, fill func(*executor, *results.Page)) (*results.Page, error) {
	start := time.Now()
	if none := (results.Count{Exact: true}); r.Query.Empty() {
		return &results.Page{Query: r.Query, Total: none, Complete: none}, nil
	}
	page := &results.Page{Query: r.Query, Unfinished: !e.opts.Searchable()}
	timedOut, err := e.execute(ctx, r, func(x *executor) {
		x.rank()
		fill(x, page)
		page.Query, page.Unfinished = x.query, page.Unfinished || x.view.Partial
		count := func(e estimate) results.Count {
			return results.Count{Turns: int(e.sure.Count()), Exact: e.sure.Equal(e.may) && !page.Unfinished}
		}
		page.Total, page.Complete = count(x.matches), count(x.complete)
	})
	if err != nil {
		return nil, err
	}
	page.TimedOut, page.Took = timedOut, time.Since(start)
	return page, nil
}

// execute plans a query and hands it to work. It is an error if ctx is cancelled,
// but not if time runs out.
func (e *Engine) execute(ctx context.Context, r Request, work func(*executor)) (timedOut bool, err error) {
	err = e.opts.Folder.With(func(opened *index.Index) error {
		timedOut, err = e.executeIn(ctx, opened, e.cachesFor(opened.View(), r), r, work)
		return err
	})
	return timedOut, err
}

func (e *Engine) executeIn(ctx context.Context, opened *index.Index, c *caches, r Request, work func(*executor)) (timedOut bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	defer context.AfterFunc(e.opts.Closing, cancel)()
	var built *plan
	err = withPlanner(ctx, c, r, e.opts.Marks(), func(p *planner) error {
		built = &p.plan
		return p.build()
	})
	switch {
	case err == nil:
		x := newExecutor(ctx, e.opts.Closing, built)
		defer x.release()
		work(x)
		err = x.err
	case ctx.Err() == nil:
		err = opened.Damaged(err)
	default:
		err = nil
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return false, ctx.Err()
	}
	return ctx.Err() != nil, err
}

// caches hold what recent searches have learnt about one view of the index.
type caches struct {
	view      *index.View
	redacted  bool
	discounts func() []discounts
	postings  postingCache
	misses    missCache
	agents    func() facet[string]
	projects  func() facet[projects.Project]
}

func newCaches(view *index.View, r Request) *caches {
	measured := Request{Within: r.Within}
	return &caches{
		view: view, redacted: r.redaction != nil, postings: newPostingCache(),
		discounts: sync.OnceValue(func() []discounts { return discountsOf(view.Slots().Turns, poolOf(view.Slots(), measured)) }),
		agents:    facetOf(view, func(s *catalog.Session) string { return s.Agent }),
		projects:  facetOf(view, func(s *catalog.Session) projects.Project { return s.Project }),
	}
}

// cachesFor shares nothing with a search of only some sessions, whose scores must not depend on the others.
func (e *Engine) cachesFor(view *index.View, r Request) *caches {
	if r.Within != nil {
		return newCaches(view, r)
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.caches == nil || e.caches.view != view {
		e.caches = newCaches(view, r)
	}
	return e.caches
}
