package search

import (
	"context"

	"turnlog/search/catalog"
	"turnlog/search/marks"
)

func (l *Library) overlay() catalog.Overlay {
	overlay := catalog.Overlay{Checkouts: l.disk.Checkouts()}
	if l.marks != nil {
		m, _ := l.marks.Current() // Status reports a file that cannot be read
		overlay.Annotations = m.Annotations
	}
	return overlay
}

// Rename gives a session a title, or with "" its own again.
func (l *Library) Rename(ctx context.Context, s *catalog.Session, title string) error {
	title, err := marks.CleanTitle(title)
	if err != nil {
		return err
	}
	if own, _ := s.OwnTitle(); title == own { // so that it goes on following the agent's
		title = ""
	}
	return l.annotate(ctx, s, func(a *catalog.Annotation) { a.Title = title })
}

// Hide takes a session out of the lists, or brings it back.
func (l *Library) Hide(ctx context.Context, s *catalog.Session, hidden bool) error {
	return l.annotate(ctx, s, func(a *catalog.Annotation) { a.Hidden = hidden })
}

// annotate returns once the catalog shows the change.
func (l *Library) annotate(ctx context.Context, s *catalog.Session, change func(*catalog.Annotation)) error {
	if l.marks == nil {
		return ErrNoKeeper
	}
	if err := l.marks.Update(func(m *marks.Marks) { m.Annotate(s.MainKey(), change) }); err != nil {
		return err
	}
	// While many files are read, the indexer takes no requests, but each batch that it publishes has the change.
	for published := l.indexer.Republish(); ; {
		changed, now := l.Changed(), l.Snapshot().Session(s.MainKey())
		if now == nil || now.Annotation() == l.overlay().Annotations[now.Key] {
			return nil
		}
		select {
		case <-changed:
		case <-published:
			return nil
		case <-l.ctx.Done():
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
