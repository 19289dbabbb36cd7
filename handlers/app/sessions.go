package app

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"turnlog/handlers/download"
	"turnlog/handlers/shares"
	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/views/display"
	"turnlog/views/export"
)

var (
	// ErrNoSession says that no session has the key that was asked for.
	ErrNoSession = errors.New("no session has this id: give what follows /s/ in its link")
	// ErrNotReadYet takes its place until every transcript has been read.
	ErrNotReadYet = errors.New("this session has not been read yet, if it exists: ask again in a moment")
)

// MaxCandidates is how many sessions are named in answer to an ambiguous id.
const MaxCandidates = 20

// AmbiguousError says that several sessions' ids start with what was given.
type AmbiguousError struct {
	Start      string
	Candidates []*catalog.Session // the last active first
}

func (e *AmbiguousError) Error() string {
	sessions, left := display.First(e.Candidates, MaxCandidates)
	var names []string
	for _, s := range sessions {
		names = append(names, fmt.Sprintf("%s %q", s.Key, parse.Excerpt(display.Title(s.Title), 50)))
	}
	if left > 0 {
		names = append(names, fmt.Sprint("and ", display.Number(left), " more"))
	}
	return fmt.Sprintf("several sessions' ids start with %q, so give more of one: %s", e.Start, strings.Join(names, ", "))
}

// Session finds a session, or an earlier version of one, by its key or the start of that.
func (a *App) Session(id string) (*catalog.Session, error) {
	// The status is read first, or a session that is indexed in between would be called missing.
	searchable, snapshot := a.Library.Status().Searchable, a.Library.Snapshot()
	if s := snapshot.SessionOrVersion(id); s != nil {
		return s, nil
	}
	if !searchable { // a start may seem unambiguous only because the other session is unread
		return nil, ErrNotReadYet
	}
	switch found := snapshot.CandidatesOrVersions(id); len(found) {
	case 0:
		return nil, ErrNoSession
	case 1:
		return found[0], nil
	default:
		return nil, &AmbiguousError{id, found}
	}
}

// Export loads the chosen part of a session, for a download.
func (a *App) Export(ctx context.Context, s *catalog.Session, choice export.Choice) (export.Document, error) {
	return download.Load(ctx, a.Library, a.Secrets, s, choice, 0)
}

// ShareSnapshot returns what a share of the chosen part of a session would hold.
func (a *App) ShareSnapshot(ctx context.Context, s *catalog.Session, choice export.Choice) (*export.Snapshot, error) {
	document, err := download.Load(ctx, a.Library, a.Secrets, s, choice, shares.MaxBytes)
	if errors.Is(err, download.ErrTooLarge) {
		return nil, shares.ErrTooLarge
	} else if err != nil {
		return nil, err
	}
	return download.Snapshot(document), nil
}

// Forget is Library.Forget, and also calls Options.OnErase if that removes text for good.
func (a *App) Forget(ctx context.Context, s *catalog.Session, earlierOnly bool) error {
	family := append(a.Library.Snapshot().SubAgents(s), s)
	erases := slices.ContainsFunc(family, func(s *catalog.Session) bool {
		return s.Kept && !earlierOnly || s.Version != nil || len(s.Earlier) > 0
	})
	if erases && a.onErase != nil {
		defer a.onErase()
	}
	return a.Library.Forget(ctx, s, earlierOnly)
}
