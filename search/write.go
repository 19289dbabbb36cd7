package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"turnlog/search/postings"
	"turnlog/search/query"
	"turnlog/search/roots"
	"turnlog/search/store"
)

// commit stores what was read. It is not shown until publish.
func (x *index) commit(readings []reading) error {
	change := store.Change{Records: map[string][]byte{}, Ledgers: map[string][]byte{}}
	revisions, last := *x.revisions.Load(), x.lastRevision
	for _, r := range readings {
		if r.entry == nil {
			change.Records[r.name] = nil
			continue
		}
		fresh := r.turns
		outline := r.entry.outline()
		for i := range outline {
			if outline[i].Revision == 0 {
				last++
				outline[i].Revision = last
				revisions = append(revisions, last)
				change.Turns = append(change.Turns, store.Turn{Revision: last, Halves: fresh[0].Halves})
				fresh = fresh[1:]
			}
		}
		record, err := json.Marshal(r.entry)
		if err != nil {
			return err
		}
		change.Records[r.name] = record
		if r.ledger != nil {
			change.Ledgers[r.name] = r.ledger
		}
	}
	if err := x.store.Write(change); err != nil {
		return err
	}

	x.revisions.Store(&revisions)
	x.lastRevision = last
	gone := retired{since: time.Now()}
	for path, record := range change.Records {
		old := x.entries[path]
		delete(x.entries, path)
		if record != nil {
			e, err := x.admit(record)
			if err != nil {
				return err
			}
			x.entries[path] = e
		}
		for _, turn := range old.outline() {
			if !x.entries[path].holds(turn) {
				gone.revisions = append(gone.revisions, turn.Revision)
			}
		}
	}
	if len(gone.revisions) > 0 {
		x.retired = append(x.retired, gone)
	}
	return nil
}

func (e *entry) holds(turn TurnInfo) bool {
	if len(e.outline()) == 0 {
		return false
	}
	i, ok := e.Session.Turn(turn.ID)
	return ok && e.Session.Outline[i].Revision == turn.Revision
}

// admit is how every entry is made from its record, new ones too: they are then
// just what a restart would load, and share no memory with a parser.
func (x *index) admit(record []byte) (*entry, error) {
	var e entry
	if err := json.Unmarshal(record, &e); err != nil {
		return nil, err
	}
	for _, turn := range e.outline() {
		slot := x.slotOf(turn.Revision)
		if slot < 0 {
			return nil, fmt.Errorf("%w: the store lacks a turn of %s", store.ErrDamaged, e.Session.File)
		}
		e.slots = append(e.slots, slot)
	}
	return &e, nil
}

// publish shows the entries as they now stand.
func (x *index) publish(all []roots.Root) {
	x.catalog.Store(newCatalog(all, x))
}

// retention is longer than any request holds on to a catalog.
const retention = time.Minute

// purge deletes the turns that have been retired for long enough.
func (x *index) purge() error {
	var due []uint32
	count := 0
	for ; count < len(x.retired) && time.Since(x.retired[count].since) > retention; count++ {
		due = append(due, x.retired[count].revisions...)
	}
	if count == 0 {
		return nil
	}
	// The store goes last: what it still holds after a crash is retired again.
	for _, h := range x.halves {
		h.adding.Lock()
		defer h.adding.Unlock()
		if err := h.Delete(due); err != nil {
			return err
		}
	}
	if err := x.store.Write(store.Change{Retired: due}); err != nil {
		return err
	}
	x.retired = x.retired[count:]
	return nil
}

// unindexed lists the stored turns that a half has not reached.
func (x *index) unindexed(h *half) []uint32 {
	revisions := *x.revisions.Load()
	first, _ := slices.BinarySearch(revisions, h.Reached()+1)
	return revisions[first:]
}

// batchTerms bounds a batch, and with it the memory that indexing takes.
const batchTerms = 300_000

// indexBatch adds some of the turns that a half lacks, and reports whether
// there were any.
func (x *index) indexBatch(ctx context.Context, h *half) (worked bool, err error) {
	h.adding.Lock()
	defer h.adding.Unlock()
	var documents []*postings.Document
	var passage query.Passage
	terms := 0
	for _, revision := range x.unindexed(h) {
		if terms >= batchTerms || ctx.Err() != nil {
			break
		}
		section, err := x.store.Section(revision, h.which)
		if errors.Is(err, store.ErrMissing) { // purged before its turn came
			section, err = &store.Section{}, nil
		}
		if err != nil {
			return false, err
		}
		document := postings.NewDocument(revision)
		for i := range section.Items {
			if scope := query.ScopeOf(&section.Items[i]); scope != 0 {
				passage.Set(&section.Items[i])
				passage.Words().Terms(document.Field(scope.String(), h.which == store.Talk).Add)
			}
		}
		for _, fact := range section.Facts {
			document.Field(factsField, false).Add([]byte(fact))
		}
		documents = append(documents, document)
		terms += document.Terms() + 1
	}
	if len(documents) == 0 || ctx.Err() != nil {
		return false, ctx.Err()
	}
	return true, h.Add(documents)
}

const factsField = "facts"

// catchUp adds all the turns that a half lacks.
func (x *index) catchUp(ctx context.Context, which store.Half) error {
	for {
		if worked, err := x.indexBatch(ctx, x.halves[which]); !worked || err != nil {
			return err
		}
	}
}
