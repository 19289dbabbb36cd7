// Package engine runs queries against an index.
//
// plan.go turns each condition into two sets of turns: those for which it surely
// holds, and those for which it may. executor.go takes the candidates in the order
// of rank.go, and verifier.go reads the doubtful ones until the page is full.
package engine

import (
	"context"
	"errors"
	"sync"
	"time"

	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/marks"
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
	Query  *query.Query
	Newest bool // sort by time alone
	// Offset and Limit count turns for Search, and sessions for SearchSessions.
	Offset, Limit int
	// Within, if set, picks the sessions to search. The others count for
	// nothing, in totals and ranking too.
	Within func(*catalog.Session) bool
	// WithEarlier searches the earlier versions of kept sessions too.
	WithEarlier bool
}

// Search returns matching turns. Hits in titles, prompts and replies come
// first, by relevance, and then the others, newest first. Within each of the
// two, a session's fourth and later hits come after those of other sessions.
func (e *Engine) Search(ctx context.Context, r Request) (*results.Page, error) {
	return e.search(ctx, r, func(x *executor, page *results.Page) {
		var matches []match
		matches, page.More = pageOf(x.turnsInOrder(r.Offset+r.Limit+1), r)
		x.decideIfFew(200)
		page.Hits = x.hits(matches)
	})
}

// SearchSessions is Search by session: each has its best hits, and stands where
// the best of them would.
func (e *Engine) SearchSessions(ctx context.Context, r Request) (*results.Page, error) {
	return e.search(ctx, r, func(x *executor, page *results.Page) {
		var firsts, shown []match
		firsts, page.More = pageOf(x.sessionsInOrder(r.Offset+r.Limit+1), r)
		var sizes []int
		for _, first := range firsts {
			session := x.slots.Sessions[x.sessionOf(first.slot)]
			best := x.bestOf(session, first)
			page.Groups = append(page.Groups, results.Group{Session: session, More: len(best) > hitsPerSession})
			best = best[:min(len(best), hitsPerSession)]
			shown, sizes = append(shown, best...), append(sizes, len(best))
		}
		x.decideIfFew(16)
		hits := x.hits(shown)
		for i, size := range sizes {
			page.Groups[i].Hits, hits = hits[:size:size], hits[size:]
		}
		x.addFacets(page)
	})
}

func pageOf(matches []match, r Request) (page []match, more bool) {
	page = matches[min(r.Offset, len(matches)):]
	return page[:min(r.Limit, len(page))], len(page) > r.Limit
}

func (e *Engine) search(ctx context.Context, r Request, fill func(*executor, *results.Page)) (*results.Page, error) {
	start := time.Now()
	page := &results.Page{Unfinished: !e.opts.Searchable()}
	if r.Query.Empty() {
		page.Exact = !page.Unfinished
		return page, nil
	}
	timedOut, err := e.execute(ctx, r, func(x *executor) {
		x.keepOneVersion()
		fill(x, page)
		page.Total = int(x.matched[anywhere].Count())
		page.Unfinished = page.Unfinished || x.view.Partial
		page.Exact = x.undecided().None()
	})
	if err != nil {
		return nil, err
	}
	page.TimedOut, page.Took = timedOut, time.Since(start)
	page.Exact = page.Exact && !page.TimedOut && !page.Unfinished
	return page, nil
}

// execute plans a query and hands it to work. It is an error if ctx is cancelled,
// but not if time runs out.
func (e *Engine) execute(ctx context.Context, r Request, work func(*executor)) (timedOut bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, Deadline)
	defer cancel()
	defer context.AfterFunc(e.opts.Closing, cancel)()
	err = e.opts.Folder.With(func(opened *index.Index) error {
		p, err := newPlan(ctx, e.cachesOf(opened.View()), r, e.opts.Marks())
		if err != nil && ctx.Err() == nil {
			return opened.Damaged(err)
		} else if err != nil {
			return nil
		}
		x := newExecutor(ctx, e.opts.Closing, p, r.Newest)
		defer x.release()
		work(x)
		return x.err
	})
	if errors.Is(ctx.Err(), context.Canceled) {
		return false, ctx.Err()
	}
	return ctx.Err() != nil, err
}

// caches hold what recent searches have learnt about one view of the index.
type caches struct {
	view             *index.View
	postings         postingCache
	misses           missCache
	agents, projects func() facet
}

func (e *Engine) cachesOf(view *index.View) *caches {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.caches == nil || e.caches.view != view {
		e.caches = &caches{
			view: view, postings: newPostingCache(),
			agents:   facetOf(view, func(s *catalog.Session) string { return s.Agent }),
			projects: facetOf(view, func(s *catalog.Session) string { return s.Project }),
		}
	}
	return e.caches
}
