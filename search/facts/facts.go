// Package facts lists what happened in a session without the text: its model responses,
// its edits and what came of each turn. Questions about all sessions read these, and open no turn.
package facts

import (
	"cmp"
	"context"
	"hash/fnv"
	"runtime"
	"slices"
	"sort"
	"strings"
	"unique"

	"golang.org/x/sync/errgroup"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/codec"
)

// Reader gives the facts of the sessions in a catalog. It is safe for concurrent use.
type Reader interface {
	Snapshot() *catalog.Snapshot
	Facts(*catalog.Session) (*Session, error)
}

// Session is the facts of one transcript, in its order.
type Session struct {
	Models    []string
	Responses []Response
	Edits     []Edit
	Turns     []Turn // one for each in the session's Outline
}

// Response is one request to a model. One with no counts stands for requests
// that were made and not recorded.
type Response struct {
	// ID is the same in every copy of the response, and 0 if it has none.
	ID    uint64
	Turn  int
	Seq   int   // of its item
	Unix  int64 // the turn's start, if the response has no time
	Model int   // in Session.Models, where "" stands for an unknown one
	// The counts are those of parse.Usage, or Unknown.
	Input, Cached, CacheWrite, CacheWriteHour, Output int64
	WebSearches                                       int64
	LowerBound                                        parse.LowerBound
	// These are as in parse.Item.
	Summed      bool
	Tier, Child string
	// Context is its item's ContextSize.
	Context int64
}

// Unknown is a count that the transcript does not give.
const Unknown = -1

// Edit is a parse.Edit without its Diff, and where to find that.
type Edit struct {
	parse.Edit
	Turn, Seq, Index int // Index counts in the item's Edits
	Unix             int64
	CallID           string // the same in a fork's copy
	Withdrawn        bool   // its turn was rewound, which need not have undone it
}

// Add enters a turn that started at the given time, from the item with this index on.
func (s *Session) Add(turn *parse.Turn, started int64, from int) {
	s.Turns = append(s.Turns, newTurn(turn))
	for i := from; i < len(turn.Items); i++ {
		item, unix := &turn.Items[i], started
		if !item.Timestamp.IsZero() {
			unix = item.Timestamp.Unix()
		}
		u, id := item.Usage, item.ResponseID
		if item.Type == parse.ToolCall && item.Child != "" {
			// The sub-agent made requests, which only its own session records.
			u, id = &parse.Usage{LowerBound: parse.AllLow}, item.Child+"/"+item.CallID
		}
		if u != nil {
			s.Responses = append(s.Responses, Response{
				responseID(id), turn.ID, item.Seq, unix, s.model(item.Model),
				count(u.Input), count(u.Cached), count(u.CacheWrite), count(u.CacheWriteHour), count(u.Output),
				u.WebSearches, u.LowerBound, item.Summed, item.Tier, item.Child, item.ContextSize(),
			})
		}
		for index, edit := range item.Edits {
			edit.Path, edit.OldPath, edit.Diff = strings.Clone(edit.Path), strings.Clone(edit.OldPath), "" // they may point into a whole line
			s.Edits = append(s.Edits, Edit{edit, turn.ID, item.Seq, index, unix, item.CallID, turn.Withdrawn})
		}
	}
}

func (s *Session) model(name string) int {
	if i := slices.Index(s.Models, name); i >= 0 {
		return i
	}
	s.Models = append(s.Models, name)
	return len(s.Models) - 1
}

func responseID(id string) uint64 {
	if id == "" {
		return 0
	}
	hash := fnv.New64a()
	hash.Write([]byte(id))
	return hash.Sum64()
}

func count(n *int64) int64 {
	if n == nil {
		return Unknown
	}
	return *n
}

// DropFrom takes out an item of a turn and all that follows it, so that they can be added anew.
func (s *Session) DropFrom(turn, seq int) {
	responses := sort.Search(len(s.Responses), func(i int) bool { return cmp.Or(s.Responses[i].Turn-turn, s.Responses[i].Seq-seq) >= 0 })
	edits := sort.Search(len(s.Edits), func(i int) bool { return cmp.Or(s.Edits[i].Turn-turn, s.Edits[i].Seq-seq) >= 0 })
	turns := sort.Search(len(s.Turns), func(i int) bool { return s.Turns[i].ID >= turn })
	s.Responses, s.Edits, s.Turns = s.Responses[:responses], s.Edits[:edits], s.Turns[:turns]
}

// Code writes or reads the facts.
func (s *Session) Code(c *codec.Codec) {
	// Responses are cached for long, and must not keep the whole encoding in memory.
	name := func(text *string) {
		if codec.Text(c, text); c.Reading() && *text != "" {
			*text = unique.Make(*text).Value()
		}
	}
	codec.List(c, &s.Models, name)
	var last [7]int64
	codec.List(c, &s.Responses, func(r *Response) {
		codec.Number(c, &r.ID)
		codec.Number(c, &r.Turn)
		codec.Number(c, &r.Seq)
		codec.Number(c, &r.Model)
		codec.Number(c, &r.WebSearches)
		codec.Number(c, &r.LowerBound)
		c.Flags(&r.Summed)
		name(&r.Tier)
		name(&r.Child)
		for i, n := range [...]*int64{&r.Unix, &r.Input, &r.Cached, &r.CacheWrite, &r.CacheWriteHour, &r.Output, &r.Context} {
			codec.Delta(c, n, &last[i])
		}
	})
	codec.List(c, &s.Edits, func(e *Edit) {
		c.Edit(&e.Edit)
		codec.Number(c, &e.Turn)
		codec.Number(c, &e.Seq)
		codec.Number(c, &e.Index)
		codec.Number(c, &e.Unix)
		codec.Text(c, &e.CallID)
		c.Flags(&e.Withdrawn)
	})
	codec.List(c, &s.Turns, func(t *Turn) { t.code(c) })
}

// Each calls visit with the facts of each session, in order. It reads them on all cores, some at a time.
func Each(ctx context.Context, r Reader, sessions []*catalog.Session, visit func(*catalog.Session, *Session)) error {
	const perCore = 128
	for some := range slices.Chunk(sessions, perCore*runtime.GOMAXPROCS(0)) {
		read := make([]*Session, len(some))
		var readers errgroup.Group
		for first := 0; first < len(some); first += perCore {
			readers.Go(func() (err error) {
				for i := first; i < min(first+perCore, len(some)) && err == nil; i++ {
					read[i], err = r.Facts(some[i])
				}
				return err
			})
		}
		if err := cmp.Or(readers.Wait(), ctx.Err()); err != nil {
			return err
		}
		for i, s := range some {
			visit(s, read[i])
		}
	}
	return nil
}
