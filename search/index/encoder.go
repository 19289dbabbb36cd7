package index

import (
	"cmp"
	"math"
	"slices"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/query"
	"turnlog/search/store"
)

// Encoder turns transcripts into what Commit takes. It reuses its buffers, so each
// goroutine needs its own. It needs no access to the index.
type Encoder struct {
	// These are of the block at hand.
	header  header
	items   [2][]*parse.Item
	encoded [2][]byte

	facts      query.FactSet
	compressor store.Compressor
}

// Transcript is what was read of one session.
type Transcript struct {
	*parse.Session
	Source catalog.Source
	// Old is the session as the index has it, if it does. Its unchanged blocks are used again.
	Old *catalog.Session
	// Unchanged counts the turns at the start of Old that Turns leaves out, and
	// UnchangedItems the items at the start of the next that are as Old has them.
	Unchanged, UnchangedItems int
	// Facts are those of Old if anything is unchanged, and otherwise empty. Encode
	// brings them up to date. They are nil if the session is not to have any.
	Facts *LiveFacts
	// Anchors, one for each turn, are needed only if the turns are not consecutive.
	Anchors []catalog.Anchor
}

// Encoded is a session that is ready for Commit.
type Encoded struct {
	*catalog.Session
	Bytes    int // of its new blocks
	Messages int // prompts and replies in those

	fresh []*unsavedBlock // for the blocks that have no id, in their order
}

// Encode summarises a transcript, and packs the blocks that the index lacks.
func (e *Encoder) Encode(t Transcript) Encoded {
	defer e.dropItems()
	s, old := summarize(t), &handle{}
	h := &handle{unsavedFacts: t.Facts}
	s.Handle = h
	if t.Old != nil {
		old = handleOf(t.Old)
		s.Outline = append(s.Outline, t.Old.Outline[:t.Unchanged]...)
	}
	result := Encoded{Session: s}
	h.blocks = make([]block, 0, old.firstBlock(t.Unchanged)+len(t.Turns)+1)
	add := func(turn int, turnHeader header, items []parse.Item, before []block) (changed bool) {
		b := block{turn: int32(turn), hash: e.split(turnHeader, items)}
		if changed = len(before) == 0 || before[0].hash != b.hash; changed {
			packed, messages := e.pack()
			result.fresh = append(result.fresh, &unsavedBlock{packed: packed})
			result.Bytes, result.Messages = result.Bytes+len(packed[Messages])+len(packed[Details]), result.Messages+messages
		} else {
			b.id = before[0].id
		}
		h.blocks = append(h.blocks, b)
		return changed
	}
	if !s.Untitled && t.Unchanged+len(t.Turns) > 0 && t.Anchors == nil {
		add(titleBlock, header{}, []parse.Item{titleItem(s.Title)}, old.blocksOf(titleBlock))
	}
	h.blocks = append(h.blocks, old.blocks[old.firstBlock(0):old.firstBlock(t.Unchanged)]...)

	anchors := t.Anchors
	if anchors == nil {
		anchors = catalog.Anchors(s.Outline, t.Turns)
	}
	for i := range t.Turns {
		turn := &t.Turns[i]
		info := catalog.Turn{ID: turn.ID, Unix: startOf(s, turn), Anchor: anchors[i], Work: catalog.WorkOf(turn)}
		measure(&info, turn.Items)
		var before []block
		if t.Old != nil {
			if at, found := t.Old.Turn(turn.ID); found {
				before, info.Revision = old.blocksOf(at), t.Old.Outline[at].Revision
			}
		}
		for items := turn.Items; len(items) > 0; before = before[min(1, len(before)):] {
			var some []parse.Item
			some, items = cutBlock(items)
			if i == 0 && len(items) > 0 && len(turn.Items)-len(items) <= t.UnchangedItems {
				h.blocks = append(h.blocks, before[0]) // which spares hashing all of a long turn at each append
			} else if add(len(s.Outline), header{startedAt: turn.StartedAt, withdrawn: turn.Withdrawn}, some, before) {
				info.Revision = 0
			}
		}
		if len(before) > 0 {
			info.Revision = 0
		}
		s.Outline = append(s.Outline, info)
	}
	finish(s, t, old)
	return result
}

// measure sets the sizes of a turn's text.
func measure(info *catalog.Turn, items []parse.Item) {
	var bytes [query.AllScopes]int
	total := 0
	for i := range items {
		total += itemBytes(&items[i])
		bytes[query.ScopeOf(&items[i])] += len(items[i].Content)
	}
	capped := func(n int) uint32 { return uint32(min(n, math.MaxUint32)) }
	info.Bytes, info.PromptBytes, info.ReplyBytes = capped(total), capped(bytes[query.InUser]), capped(bytes[query.InAssistant])
}

func startOf(s *catalog.Session, turn *parse.Turn) int64 {
	if n := len(s.Outline); n > 0 && turn.StartedAt.IsZero() {
		return s.Outline[n-1].Unix
	}
	return cmp.Or(turn.StartedAt, s.StartedAt).Unix()
}

// finish sets the Digest, brings the facts up to date, and takes over the old
// session's unsaved blocks that are still in use.
func finish(s *catalog.Session, t Transcript, old *handle) {
	const largeOdd = 0x9e3779b97f4a7c15
	h := handleOf(s)
	for _, b := range h.blocks {
		s.Digest = s.Digest*largeOdd + b.hash
		if len(old.unsaved) > 0 && b.id >= old.unsaved[0].id {
			if unsaved := old.unsavedBlock(b.id); unsaved != nil {
				h.unsaved = append(h.unsaved, unsaved)
			}
		}
	}
	slices.SortFunc(h.unsaved, func(a, b *unsavedBlock) int { return cmp.Compare(a.id, b.id) })
	if t.Facts == nil {
		return
	}
	t.Facts.mu.Lock()
	defer t.Facts.mu.Unlock()
	if t.UnchangedItems > 0 {
		t.Facts.DropFrom(t.Turns[0].ID, t.UnchangedItems+1)
	} else if t.Unchanged > 0 {
		t.Facts.DropFrom(s.Outline[t.Unchanged-1].ID+1, 0)
	}
	for i, from := 0, t.UnchangedItems; i < len(t.Turns); i, from = i+1, 0 {
		t.Facts.Add(&t.Turns[i], s.Outline[t.Unchanged+i].Unix, from)
	}
}

const maxModels = 16 // that a session's header names

// summarize makes a session without its Outline.
func summarize(t Transcript) *catalog.Session {
	var models []string
	// The facts remember which turn gave each model, since a turn that has changed takes it along.
	var since firstTurns
	if t.Unchanged > 0 {
		since = t.Facts.since
		kept, _ := slices.BinarySearch(since.models, t.Unchanged)
		models, since.models = t.Old.Models()[:kept], since.models[:kept]
	}
	for n, turn := range t.Turns {
		for i := range turn.Items {
			if model := turn.Items[i].Model; model != "" && turn.Items[i].Child == "" && len(models) < maxModels && !slices.Contains(models, model) {
				models, since.models = append(models, model), append(since.models, t.Unchanged+n)
			}
		}
	}
	if t.Facts != nil {
		t.Facts.since = since
	}
	s := catalog.NewSession(t.Session, models, t.Source)
	s.Outline = make([]catalog.Turn, 0, t.Unchanged+len(t.Turns))
	return s
}

// firstTurns has the places in the Outline of the turns that gave a session each of its Models.
type firstTurns struct {
	models []int
}
