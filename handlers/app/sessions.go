package app

import (
	"context"
	"errors"
	"slices"

	"turnlog/handlers/download"
	"turnlog/handlers/shares"
	"turnlog/search/catalog"
	"turnlog/views/export"
)

var (
	// ErrNoSession says that no session has the key that was asked for.
	ErrNoSession = errors.New("no session has this id: give what follows /s/ in its link")
	// ErrNotReadYet takes its place until every transcript has been read.
	ErrNotReadYet = errors.New("this session has not been read yet, if it exists: ask again in a moment")
)

// Session finds a session, or an earlier version of one, by its key.
func (a *App) Session(key string) (*catalog.Session, error) {
	// The status is read first, or a session that is indexed in between would be called missing.
	searchable := a.Library.Status().Searchable
	switch s := a.Library.Snapshot().SessionOrVersion(key); {
	case s != nil:
		return s, nil
	case searchable:
		return nil, ErrNoSession
	}
	return nil, ErrNotReadYet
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
