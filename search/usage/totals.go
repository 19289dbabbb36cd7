package usage

import (
	"encoding/json"
	"math"

	"turnlog/parse"
	"turnlog/search/facts"
)

// Totals is the sum of some responses.
type Totals struct {
	Responses   int   `json:"responses"`
	Input       Count `json:"input"` // uncached
	Cached      Count `json:"cached"`
	CacheWrite  Count `json:"cacheWrite"`
	Output      Count `json:"output"`
	WebSearches int64 `json:"webSearches,omitempty"`
	// Cost is in dollars, and covers the responses that have a price.
	Cost Amount[float64] `json:"cost"`
	Low  Figures         `json:"lowerBounds"` // those that are known to be too low

	// These are what Cost leaves out.
	Unpriced  int `json:"unpricedResponses"`
	Partial   int `json:"partialResponses"`  // a count is missing or too low, or they are Underpriced
	Uncounted int `json:"uncountedSessions"` // they made requests that they do not record
	// Underpriced are those of Partial whose counts are whole, and whose price lacks a surcharge.
	Underpriced int `json:"underpricedResponses"`
}

// Amount is a sum that is unknown, and null in JSON, until something is added to it.
type Amount[T int64 | float64] struct {
	Value T
	Known bool
}

// Count is a number of tokens.
type Count = Amount[int64]

func (a *Amount[T]) add(other Amount[T]) {
	a.Known = a.Known || other.Known
	if a.Value += other.Value; a.Value < 0 { // a damaged transcript can claim any count
		a.Value = math.MaxInt64
	}
}

// MarshalJSON writes null for an unknown amount.
func (a Amount[T]) MarshalJSON() ([]byte, error) {
	if !a.Known {
		return []byte("null"), nil
	}
	return json.Marshal(a.Value)
}

// UnmarshalJSON is the reverse of MarshalJSON.
func (a *Amount[T]) UnmarshalJSON(text []byte) error {
	a.Known = string(text) != "null"
	return json.Unmarshal(text, &a.Value)
}

// LowerBound reports whether the cost leaves something out.
func (t Totals) LowerBound() bool { return t.Unpriced+t.Partial+t.Uncounted > 0 }

// Tokens adds up the known counts of all kinds.
func (t Totals) Tokens() Count {
	sum := t.Input
	sum.add(t.Cached)
	sum.add(t.CacheWrite)
	sum.add(t.Output)
	return sum
}

// Plus returns the sum of two totals.
func (t Totals) Plus(other Totals) Totals {
	t.add(&other)
	return t
}

func (t *Totals) add(other *Totals) {
	t.Responses += other.Responses
	t.Input.add(other.Input)
	t.Cached.add(other.Cached)
	t.CacheWrite.add(other.CacheWrite)
	t.Output.add(other.Output)
	t.WebSearches += other.WebSearches
	t.Cost.add(other.Cost)
	t.Low |= other.Low
	t.Underpriced += other.Underpriced
	t.Unpriced += other.Unpriced
	t.Partial += other.Partial
	t.Uncounted += other.Uncounted
}

// count adds one response, and returns the rates that it needs if it has no price.
// All the responses must be of one session.
func (t *Totals) count(r *facts.Response, m *model) kindSet {
	if !hasCounts(r) {
		if isUncounted(r) {
			t.Uncounted, t.Low = 1, t.Low|allCounts|costFigure
		}
		return 0
	}
	known := func(n int64) Count { return Count{max(0, n), n != facts.Unknown} }
	t.Responses++
	t.Input.add(known(r.Input))
	t.Cached.add(known(r.Cached))
	t.CacheWrite.add(known(r.CacheWrite))
	t.Output.add(known(r.Output))
	t.WebSearches += r.WebSearches

	low, c := lowCounts(r), m.cost(r)
	t.Cost.add(Amount[float64]{c.dollars, c.needs == 0})
	if c.needs != 0 {
		t.Unpriced++
	}
	if low != 0 || c.low {
		t.Partial++
	}
	if low == 0 && c.low {
		t.Underpriced++
	}
	if t.Low |= low; t.LowerBound() {
		t.Low |= costFigure
	}
	return c.needs
}

// lowCounts returns the counts that a response makes too low in any sum.
func lowCounts(r *facts.Response) (low Figures) {
	if r.LowerBound == parse.AllLow || r.Input == facts.Unknown {
		low = inputFigure | cachedFigure | cacheWriteFigure
	}
	if r.LowerBound != parse.Exact || r.Output == facts.Unknown {
		low |= outputFigure
	}
	return low
}

// finish readies a sum for JSON and CSV. It drops the noise of adding floats, and
// the mark on figures that are not known at all.
func (t *Totals) finish() {
	t.Cost.Value = math.Round(t.Cost.Value*1e9) / 1e9
	for i, known := range [...]bool{t.Input.Known, t.Cached.Known, t.CacheWrite.Known, t.Output.Known, t.Cost.Known} {
		if !known {
			t.Low &^= 1 << i
		}
	}
}
