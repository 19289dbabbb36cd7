package store

import (
	"hash/fnv"
	"slices"

	"go.etcd.io/bbolt"

	"turnlog/parse"
)

// Ledger lists a session's model responses and edits, without their text, so
// that questions about all sessions need not open a turn.
type Ledger struct {
	Models    []string
	Responses []Response
	Edits     []Edit
}

// Response is one request to a model. One with no counts stands for requests
// that were made and not recorded.
type Response struct {
	// ID is the same in every copy of the response, and 0 if it has none.
	ID    uint64
	Turn  int
	Unix  int64 // the turn's start, if the response has no time
	Model int   // in Ledger.Models, where "" stands for an unknown one
	// The counts are those of parse.Usage, or Unknown.
	Input, Cached, CacheWrite, CacheWriteHour, Output int64
	WebSearches                                       int64
	LowerBound                                        parse.LowerBound
	// These are as in parse.Item.
	Summed      bool
	Tier, Child string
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

// Add enters a turn that started at the given time.
func (l *Ledger) Add(turn *parse.Turn, started int64) {
	for i := range turn.Items {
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
			l.Responses = append(l.Responses, Response{
				responseID(id), turn.ID, unix, l.model(item.Model),
				count(u.Input), count(u.Cached), count(u.CacheWrite), count(u.CacheWriteHour), count(u.Output),
				u.WebSearches, u.LowerBound, item.Summed, item.Tier, item.Child,
			})
		}
		for index, edit := range item.Edits {
			edit.Diff = ""
			l.Edits = append(l.Edits, Edit{edit, turn.ID, item.Seq, index, unix, item.CallID, turn.Withdrawn})
		}
	}
}

func (l *Ledger) model(name string) int {
	if i := slices.Index(l.Models, name); i >= 0 {
		return i
	}
	l.Models = append(l.Models, name)
	return len(l.Models) - 1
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

func (c *codec) ledger(l *Ledger) {
	list(c, &l.Models, func(model *string) { text(c, model) })
	var last [6]int64
	list(c, &l.Responses, func(r *Response) {
		number(c, &r.ID)
		number(c, &r.Turn)
		number(c, &r.Model)
		number(c, &r.WebSearches)
		number(c, &r.LowerBound)
		c.flag(&r.Summed)
		text(c, &r.Tier)
		text(c, &r.Child)
		for i, n := range [...]*int64{&r.Unix, &r.Input, &r.Cached, &r.CacheWrite, &r.CacheWriteHour, &r.Output} {
			change(c, n, &last[i])
		}
	})
	list(c, &l.Edits, func(e *Edit) {
		c.edit(&e.Edit)
		number(c, &e.Turn)
		number(c, &e.Seq)
		number(c, &e.Index)
		number(c, &e.Unix)
		text(c, &e.CallID)
		c.flag(&e.Withdrawn)
	})
}

// Encode returns the ledger as the store holds it.
func (l *Ledger) Encode() []byte {
	var c codec
	c.ledger(l)
	return withSum(c.out)
}

// Ledger reads the ledger that goes with a record. It is empty if there is none.
func (s *Store) Ledger(name string) (*Ledger, error) {
	var ledger Ledger
	return &ledger, s.view(func(tx *bbolt.Tx) error {
		value := tx.Bucket(ledgersBucket).Get([]byte(name))
		if value == nil {
			return nil
		}
		encoded, err := withoutSum(value)
		if err == nil {
			c := codec{reading: true, in: string(encoded)}
			c.ledger(&ledger)
		}
		return err
	})
}
