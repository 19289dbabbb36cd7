package index

import (
	"errors"
	"sync"
	"unsafe"

	"turnlog/parse"
	"turnlog/parse/agents"
	"turnlog/search/catalog"
	"turnlog/search/codec"
	"turnlog/search/facts"
	"turnlog/search/store"
)

// Reader reads the turns and facts of sessions. It is safe for concurrent use.
type Reader struct{ folder *Folder }

// Snapshot returns the catalog as it is now.
func (r Reader) Snapshot() *catalog.Snapshot { return r.folder.View().Catalog }

// IsAgentsOwn is agents.IsOwnFile for the packages that views import, which must not link the formats.
func (Reader) IsAgentsOwn(path string) bool { return agents.IsOwnFile(path) }

// withSession calls work with a session as the open index knows it. That is s
// itself unless the index has been rebuilt or reopened since.
func (r Reader) withSession(s *catalog.Session, work func(*catalog.Session, *handle) error) error {
	return r.folder.With(func(x *Index) error {
		if handleOf(s).index != x {
			if s = x.View().Catalog.SessionOrVersion(s.Key); s == nil {
				return catalog.ErrNotFound
			}
		}
		return work(s, handleOf(s))
	})
}

// read adds one part of some blocks to a buffer.
func (h *handle) read(blocks []block, part Part, buffer *Buffer) (err error) {
	for _, b := range blocks {
		if unsaved := h.unsavedBlock(b.id); unsaved != nil {
			err = buffer.unpack(unsaved.packed[part])
		} else if buffer.packed, err = h.index.store.Read(b.id, int(part), buffer.packed); err == nil {
			err = buffer.unpack(buffer.packed)
		}
		if err != nil {
			return h.index.readError(err)
		}
	}
	return nil
}

func (x *Index) readError(err error) error {
	if errors.Is(err, store.ErrMissing) {
		return catalog.ErrNotFound
	}
	return x.Damaged(err)
}

// Turn reads one turn.
func (r Reader) Turn(s *catalog.Session, id int) (turn parse.Turn, err error) {
	err = r.readTurn(s, id, new([2]Buffer), func(read *parse.Turn) { turn = *read })
	return turn, err
}

var peekBuffers = sync.Pool{New: func() any { return new([2]Buffer) }}

// Peek is Turn for a caller that reads many and keeps little of each. The turn,
// with every string in it, is overwritten once look returns.
func (r Reader) Peek(s *catalog.Session, id int, look func(*parse.Turn)) error {
	buffers := peekBuffers.Get().(*[2]Buffer)
	defer peekBuffers.Put(buffers)
	return r.readTurn(s, id, buffers, look)
}

func (r Reader) readTurn(s *catalog.Session, id int, buffers *[2]Buffer, use func(*parse.Turn)) error {
	return r.withSession(s, func(s *catalog.Session, h *handle) error {
		at, found := s.Turn(id)
		if !found {
			return catalog.ErrNotFound
		}
		for _, part := range Parts {
			buffers[part].reset()
			if err := h.read(h.blocksOf(at), part, &buffers[part]); err != nil {
				return err
			}
		}
		messages := &buffers[Messages]
		turn := parse.Turn{ID: id, StartedAt: messages.startedAt, Withdrawn: messages.withdrawn || s.Reverted(id)}
		turn.Items = make([]parse.Item, len(messages.items)+len(buffers[Details].items))
		for _, part := range Parts {
			for i := range buffers[part].items {
				item := &buffers[part].items[i]
				turn.Items[item.Seq-1] = *item
			}
		}
		use(&turn)
		return nil
	})
}

// Messages reads only the prompt and replies of a turn, which are a small part of it.
func (r Reader) Messages(s *catalog.Session, id int) (items []parse.Item, err error) {
	err = r.withSession(s, func(s *catalog.Session, h *handle) error {
		at, found := s.Turn(id)
		if !found {
			return catalog.ErrNotFound
		}
		var buffer Buffer
		err := h.read(h.blocksOf(at), Messages, &buffer)
		items = buffer.items
		return err
	})
	return items, err
}

const headingRunes = 120

// Headings returns a session's table of contents.
func (r Reader) Headings(s *catalog.Session) (headings []catalog.Heading, err error) {
	err = r.withSession(s, func(s *catalog.Session, h *handle) error {
		for at, info := range s.Outline {
			var buffer Buffer
			if err := h.read(h.blocksOf(at)[:1], Messages, &buffer); err != nil {
				return err
			}
			heading := catalog.Heading{Turn: info.ID, Withdrawn: buffer.withdrawn || s.Reverted(info.ID)}
			if info.ID > 0 {
				heading.Prompt, heading.Origin = parse.Excerpt(buffer.items[0].Gist(), headingRunes), buffer.items[0].Origin
			}
			headings = append(headings, heading)
		}
		return nil
	})
	return headings, err
}

// Facts returns a session's model responses, edits and outcomes.
func (r Reader) Facts(s *catalog.Session) (f *facts.Session, err error) {
	f = &facts.Session{}
	err = r.withSession(s, func(_ *catalog.Session, h *handle) error {
		if h.unsavedFacts != nil {
			f = h.unsavedFacts.clone()
		} else if h.factsID != 0 {
			encoded, err := h.index.store.Read(h.factsID, 0, nil)
			if err == nil {
				encoded, err = store.AppendData(nil, encoded)
			}
			if err != nil {
				return h.index.readError(err)
			}
			f.Code(codec.Reader(unsafe.String(unsafe.SliceData(encoded), len(encoded))))
		}
		return nil
	})
	for i := range f.Edits {
		f.Edits[i].Withdrawn = f.Edits[i].Withdrawn || s.Reverted(f.Edits[i].Turn)
	}
	if errors.Is(err, catalog.ErrNotFound) { // it has just gone, and a report on all sessions should not fail for that
		err = nil
	}
	return f, err
}
