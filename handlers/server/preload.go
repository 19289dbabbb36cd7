package server

import (
	"context"
	"net/http"
	"net/http/httptest"

	"turnlog/search"
	"turnlog/search/catalog"
)

// listPages each keep a list of all sessions, which their first visit has to make.
var listPages = []string{"/", "/search?q=is:error", "/usage", "/files"}

// preload pays for those first visits as soon as the index is complete, where they would be slow.
func preload(ctx context.Context, lib *search.Library, pages http.Handler) {
	for changed := lib.Changed(); !lib.Status().Complete; changed = lib.Changed() {
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
	if !hasManyShortSessions(lib.Snapshot()) {
		return
	}
	for _, path := range listPages {
		if request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost"+path, nil); err == nil {
			pages.ServeHTTP(httptest.NewRecorder(), request)
		}
	}
}

// hasManyShortSessions is true where the lists take long to make and little memory to keep.
func hasManyShortSessions(c *catalog.Snapshot) bool {
	const many, shortTurns = 10_000, 4
	if c.Count() < many {
		return false
	}
	turns := 0
	for _, s := range c.All() {
		turns += len(s.Outline)
	}
	return turns <= shortTurns*len(c.All())
}
