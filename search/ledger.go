package search

import (
	"context"

	"turnlog/search/store"
)

// Ledger returns a session's model responses and edits.
func (l *Library) Ledger(s *Session) (ledger *store.Ledger, err error) {
	err = l.using(func(x *index) error {
		if ledger, err = x.store.Ledger(s.name); err != nil {
			return l.damaged(err)
		}
		return nil
	})
	return ledger, err
}

// Ledgers calls each with every session's ledger, unlisted sessions included.
func (l *Library) Ledgers(ctx context.Context, each func(*Session, *store.Ledger)) error {
	for _, s := range l.catalog().sessions {
		ledger, err := l.Ledger(s)
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		each(s, ledger)
	}
	return nil
}
