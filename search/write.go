package search

import (
	"encoding/json"
	"fmt"
	"time"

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
	if len(x.retired) == 0 || time.Since(x.retired[0].since) < 2*retention {
		return nil // a running agent would otherwise cause a purge with every write
	}
	var due []uint32
	count := 0
	for ; count < len(x.retired) && time.Since(x.retired[count].since) > retention; count++ {
		due = append(due, x.retired[count].revisions...)
	}
	// The store goes last: what it still holds after a crash is retired again.
	for _, h := range x.halves {
		h.preparing.Lock()
		defer h.preparing.Unlock()
		h.adding.Lock()
		defer h.adding.Unlock()
		if err := h.Delete(due, x.store.Has); err != nil {
			return err
		}
	}
	if err := x.store.Write(store.Change{Retired: due}); err != nil {
		return err
	}
	x.retired = x.retired[count:]
	return nil
}
