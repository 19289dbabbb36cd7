package usage

import (
	"encoding/json"
	"math"

	"turnlog/search/store"
)

// Totals is the sum of some responses.
type Totals struct {
	Responses  int   `json:"responses"`
	Input      Count `json:"input"` // uncached
	Cached     Count `json:"cached"`
	CacheWrite Count `json:"cacheWrite"`
	Output     Count `json:"output"`
	// Cost is in dollars, and covers the responses that have a price.
	Cost Amount[float64] `json:"cost"`

	// These are what Cost leaves out.
	Unpriced  int `json:"unpricedResponses"`
	Partial   int `json:"partialResponses"`  // their input or output is not recorded
	Uncounted int `json:"uncountedSessions"` // they record no tokens for some turn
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
	t.Cost.add(other.Cost)
	t.Unpriced += other.Unpriced
	t.Partial += other.Partial
	t.Uncounted += other.Uncounted
}

// count adds one response, and returns the rates that it needs if it has no price.
func (t *Totals) count(r *store.Response, m *model) kindSet {
	known := func(n int64) Count { return Count{max(0, n), n != store.Unknown} }
	t.Responses++
	t.Input.add(known(r.Input))
	t.Cached.add(known(r.Cached))
	t.CacheWrite.add(known(r.CacheWrite))
	t.Output.add(known(r.Output))
	if r.Input == store.Unknown || r.Output == store.Unknown {
		t.Partial++
	}
	dollars, needs := m.cost(r)
	if t.Cost.add(Amount[float64]{dollars, needs == 0}); needs != 0 {
		t.Unpriced++
	}
	return needs
}

// round drops the noise of adding floats, which would show in JSON and CSV.
func (t *Totals) round() { t.Cost.Value = math.Round(t.Cost.Value*1e9) / 1e9 }

// isEmpty is true of the zeros that clients save for a request that failed.
func isEmpty(r *store.Response) bool { return max(r.Input, r.Cached, r.CacheWrite, r.Output) <= 0 }
