package search

import (
	"cmp"
	"context"

	"turnlog/search/catalog"
	"turnlog/search/index"
	"turnlog/search/marks"
)

func (l *Library) overlay() index.Overlay {
	overlay := index.Overlay{Overlay: catalog.Overlay{Checkouts: l.disk.Checkouts()}}
	if l.marks != nil {
		m, _ := l.marks.Current() // Status reports a file that cannot be read
		overlay.Annotations, overlay.Notes = m.Annotations, m.Notes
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
	return l.publishMarks(ctx)
}

// SetNote replaces a turn's note, or with "" deletes it. It returns once the session is kept and the note can be found.
func (l *Library) SetNote(ctx context.Context, s *catalog.Session, turn int, text string) error {
	text, badText := marks.CleanNote(text)
	keeper, err := l.Keeper()
	if err := cmp.Or(badText, err); err != nil {
		return err
	}
	err = keeper.SetNote(ctx, s, turn, text)
	return cmp.Or(err, l.publishMarks(ctx))
}

// DeleteNote deletes a session's note by its ID.
func (l *Library) DeleteNote(ctx context.Context, s *catalog.Session, id string) error {
	keeper, err := l.Keeper()
	if err == nil {
		err = keeper.DeleteNote(ctx, s, id)
	}
	return cmp.Or(err, l.publishMarks(ctx))
}

// publishMarks returns once the catalog and searches show the marks as they are.
func (l *Library) publishMarks(ctx context.Context) error {
	// While many files are read, the indexer takes no requests, but each batch that it publishes has the change.
	for published := l.indexer.Republish(); ; {
		changed := l.Changed()
		if l.folder.View().Shows(l.overlay()) {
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
