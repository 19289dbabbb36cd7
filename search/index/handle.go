package index

import (
	"slices"
	"sync"

	"turnlog/search/catalog"
	"turnlog/search/facts"
	"turnlog/search/postings"
)

// handle is a catalog.Session's Handle: where its turns and facts are. Like the
// session, it does not change once it is published.
type handle struct {
	index   *Index
	blocks  []block // in the order of the turns, after the title if there is one
	factsID uint32  // 0 if there are none, or they are not saved

	// These hold what is only in memory.
	unsaved      []*unsavedBlock
	unsavedFacts *LiveFacts
}

func handleOf(s *catalog.Session) *handle { return s.Handle.(*handle) }

// block is a run of a turn's items. A block that changes gets a new id.
type block struct {
	id   uint32 // 0 until it is committed
	turn int32  // in the Outline, or titleBlock
	hash uint64
}

// titleBlock holds a session's title, which is searched as part of its first turn.
const titleBlock = -1

// firstBlock returns where a turn's blocks start, or would.
func (h *handle) firstBlock(turn int) int {
	i, _ := slices.BinarySearchFunc(h.blocks, turn, func(b block, turn int) int { return int(b.turn) - turn })
	return i
}

func (h *handle) blocksOf(turn int) []block { return h.blocks[h.firstBlock(turn):h.firstBlock(turn+1)] }

// unsavedBlock returns nil for a block that is on the disk.
func (h *handle) unsavedBlock(id uint32) *unsavedBlock {
	if i, found := slices.BinarySearchFunc(h.unsaved, id, func(b *unsavedBlock, id uint32) int { return int(b.id) - int(id) }); found {
		return h.unsaved[i]
	}
	return nil
}

// ids lists the blobs that the handle refers to.
func (h *handle) ids(yield func(uint32) bool) {
	for _, b := range h.blocks {
		if !yield(b.id) {
			return
		}
	}
	if h.factsID != 0 {
		yield(h.factsID)
	}
}

// unsavedBlock is a block that is only in memory. Its terms are worked out when
// a search first needs them, since most are replaced before any does.
type unsavedBlock struct {
	id     uint32
	packed [2][]byte
	terms  [2]func() (*postings.Reader, error)
}

func (b *unsavedBlock) size() int { return len(b.packed[Messages]) + len(b.packed[Details]) }

// LiveFacts are the facts of a session that may grow. They are changed in place,
// since copying them would cost each append the size of the whole session.
type LiveFacts struct {
	mu sync.Mutex
	facts.Session
	since firstTurns // only for the Encoder
}

func (f *LiveFacts) clone() *facts.Session {
	f.mu.Lock()
	defer f.mu.Unlock()
	return &facts.Session{Models: slices.Clone(f.Models), Responses: slices.Clone(f.Responses), Edits: slices.Clone(f.Edits), Turns: slices.Clone(f.Turns)}
}
