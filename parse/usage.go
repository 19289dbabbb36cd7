package parse

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"sync"
)

// Usage counts tokens. A nil count is unknown, which is not the same as zero.
type Usage struct {
	Input      *int64 `json:"input,omitempty"` // uncached
	Cached     *int64 `json:"cached,omitempty"`
	CacheWrite *int64 `json:"cacheWrite,omitempty"`
	Output     *int64 `json:"output,omitempty"` // includes reasoning
	// CacheWriteHour is the part of CacheWrite that is kept for an hour, at a higher price.
	CacheWriteHour *int64 `json:"cacheWriteHour,omitempty"`
	// WebSearches are those that the model's provider ran, and charges for one by one.
	WebSearches int64      `json:"webSearches,omitempty"`
	LowerBound  LowerBound `json:"lowerBound,omitempty"`
}

// LowerBound says which counts of a Usage are known to be too low.
type LowerBound int

// Each value includes those before it.
const (
	Exact LowerBound = iota
	OutputLow
	AllLow
)

var lowerBoundNames = []string{Exact: "", OutputLow: "output", AllLow: "all"}

// MarshalText writes "output" or "all".
func (l LowerBound) MarshalText() ([]byte, error) { return []byte(lowerBoundNames[l]), nil }

// UnmarshalText is the reverse of MarshalText.
func (l *LowerBound) UnmarshalText(text []byte) error {
	i := slices.Index(lowerBoundNames, string(text))
	if i < 0 {
		return fmt.Errorf(`"lowerBound" must be "output" or "all", not %q`, Excerpt(string(text), 40))
	}
	*l = LowerBound(i)
	return nil
}

// IsLow reports whether a count, which must be one of u's own fields, is a lower bound.
func (u *Usage) IsLow(count *int64) bool {
	return u.LowerBound == AllLow || u.LowerBound == OutputLow && count == u.Output
}

// HasCounts reports whether anything was counted. u may be nil.
func (u *Usage) HasCounts() bool {
	return u != nil && *u != Usage{LowerBound: u.LowerBound}
}

// Plus returns the sum of two usages, either of which may be nil.
func (u *Usage) Plus(other *Usage) *Usage {
	if u == nil || other == nil {
		return cmp.Or(u, other)
	}
	sum := &Usage{
		Input:      AddCounts(u.Input, other.Input),
		Cached:     AddCounts(u.Cached, other.Cached),
		CacheWrite: AddCounts(u.CacheWrite, other.CacheWrite),
		Output:     AddCounts(u.Output, other.Output),

		CacheWriteHour: AddCounts(u.CacheWriteHour, other.CacheWriteHour),
		WebSearches:    u.WebSearches + other.WebSearches,
		LowerBound:     max(u.LowerBound, other.LowerBound),
	}
	// A count that only one of the two has is too low for both. That does not hold
	// for the cache, whose counts are left out when it goes unused.
	if (u.Input == nil) != (other.Input == nil) {
		sum.LowerBound = AllLow
	} else if (u.Output == nil) != (other.Output == nil) {
		sum.LowerBound = max(sum.LowerBound, OutputLow)
	}
	return sum
}

// AddCounts returns the sum of two counts, which is unknown only if both are.
func AddCounts(a, b *int64) *int64 {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(*a + *b)
}

// AddTrailingCount adds a token count that goes at the end of the current turn.
// Links name items by their place in a turn, so a count that may appear or vanish
// as the transcript grows must not stand before others.
func (b *Builder) AddTrailingCount(item Item) *Item {
	item.Type = TokenCount
	it := b.Add(item)
	if b.trailing == nil {
		b.trailing = map[*Item]bool{}
	}
	b.trailing[it] = true
	return it
}

// AddUncounted adds a trailing count for tokens that were spent and not recorded,
// which makes every total around it a lower bound. The item says where and when,
// and what is a noun phrase: "the compaction".
func (b *Builder) AddUncounted(item Item, what string) *Item {
	return b.AddTrailingCount(uncounted(&item, what))
}

func uncounted(at *Item, what string) Item {
	return Item{
		Type: TokenCount, Content: "The tokens of " + what + " are not recorded.", Usage: &Usage{LowerBound: AllLow},
		Line: at.Line, Timestamp: at.Timestamp, Record: at.Record, Raw: at.Raw,
		ParentCallID: at.ParentCallID, Model: at.Model, ResponseID: at.ResponseID,
	}
}

// tokenCountKey matches how every agent names a count, or an object of counts.
var tokenCountKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[tT]okens"\s*:`) })

func (b *Builder) noteLostCounts(line int) {
	if len(b.lostCounts) < MaxErrors {
		b.lostCounts = append(b.lostCounts, line)
	}
}

// finishUsage moves trailing counts to the end of their turns, and marks each turn
// that has a reply and no count, or a count on a broken line. A session with no counts
// at all gets no marks, since its usage is simply unknown.
func (b *Builder) finishUsage() {
	if !slices.ContainsFunc(b.items, func(it *Item) bool { return it.Usage.HasCounts() }) {
		b.items = slices.DeleteFunc(b.items, func(it *Item) bool { return b.trailing[it] })
		return
	}
	lastSum := -1
	for i, it := range b.items {
		if it.Summed {
			lastSum = i
		}
	}
	var (
		ordered  = make([]*Item, 0, len(b.items))
		trailing []*Item
		reply    *Item // the turn's last, unless a sum covers it
		counted  bool
	)
	endTurn := func(nextLine int) {
		for ; len(ordered) > 0 && len(b.lostCounts) > 0 && b.lostCounts[0] < nextLine; b.lostCounts = b.lostCounts[1:] {
			at := Item{Line: b.lostCounts[0], Timestamp: ordered[len(ordered)-1].Timestamp, Raw: "{}"}
			trailing, counted = append(trailing, new(uncounted(&at, "a broken line"))), true
		}
		if reply != nil && !counted {
			trailing = append(trailing, new(uncounted(reply, "this turn")))
		}
		ordered = append(ordered, trailing...)
		trailing, reply, counted = trailing[:0], nil, false
	}
	for i, it := range b.items {
		if it.StartsTurn() {
			endTurn(it.Line)
		}
		if it.Type == Assistant && i > lastSum {
			reply = it
		}
		counted = counted || it.Usage != nil && it.Child == ""
		if it.Type == TokenCount && b.trailing[it] {
			trailing = append(trailing, it)
		} else {
			ordered = append(ordered, it)
		}
	}
	endTurn(math.MaxInt)
	b.items = ordered
}
