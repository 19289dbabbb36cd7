package server

import (
	"context"
	"net/http"

	"turnlog/search"
	"turnlog/search/catalog"
)

// listPages each keep a list of all sessions, which their first visit has to make.
var listPages = []string{"/", "/search?q=is:error", "/usage", "/files"}

// manySessions is about where those first visits begin to take a noticeable time.
const manySessions = 10_000

// preload makes them as soon as the index is complete, if it has at least so many short sessions.
func preload(ctx context.Context, lib *search.Library, pages http.Handler, least int) {
	for changed := lib.Changed(); !lib.Status().Complete; changed = lib.Changed() {
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
	if c := lib.Snapshot(); c.Count() < least || !hasShortSessions(c) {
		return
	}
	for _, path := range listPages {
		if request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+path, nil); err == nil {
			pages.ServeHTTP(discardedResponse{}, request)
		}
	}
}

// hasShortSessions is true where the lists take little memory to keep, beside the catalog.
func hasShortSessions(c *catalog.Snapshot) bool {
	const shortTurns = 4
	turns := 0
	for _, s := range c.All() {
		turns += len(s.Outline)
	}
	return turns <= shortTurns*len(c.All())
}

type discardedResponse struct{}

func (discardedResponse) Header() http.Header            { return http.Header{} }
func (discardedResponse) Write(body []byte) (int, error) { return len(body), nil }
func (discardedResponse) WriteHeader(int)                {}
