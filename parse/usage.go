package parse

import (
	"cmp"
	"fmt"
	"slices"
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
	return (*Usage)(nil).add(u).add(other)
}

// add is Plus in place, for a u that is nil or that add has returned.
func (u *Usage) add(other *Usage) *Usage {
	switch {
	case other == nil:
		return u
	case u == nil:
		u = &Usage{}
	// A count that only one of the two has is too low for both. That does not hold
	// for the cache, whose counts are left out when it goes unused.
	case (u.Input == nil) != (other.Input == nil):
		u.LowerBound = AllLow
	case (u.Output == nil) != (other.Output == nil):
		u.LowerBound = max(u.LowerBound, OutputLow)
	}
	add := func(sum **int64, count *int64) {
		if count != nil && *sum == nil {
			*sum = new(*count)
		} else if count != nil {
			**sum += *count
		}
	}
	add(&u.Input, other.Input)
	add(&u.Cached, other.Cached)
	add(&u.CacheWrite, other.CacheWrite)
	add(&u.Output, other.Output)
	add(&u.CacheWriteHour, other.CacheWriteHour)
	u.WebSearches, u.LowerBound = u.WebSearches+other.WebSearches, max(u.LowerBound, other.LowerBound)
	return u
}

// AddCounts returns the sum of two counts, which is unknown only if both are.
func AddCounts(a, b *int64) *int64 {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(*a + *b)
}

// SubtractCount subtracts a part from a count, down to zero. An unknown count stays unknown.
func SubtractCount(count, part *int64) *int64 {
	if count == nil || part == nil {
		return count
	}
	return new(max(0, *count-*part))
}

// WithoutCache returns the usage of an agent whose input includes what was read from the cache and written to it.
func (u Usage) WithoutCache() *Usage {
	u.Input = SubtractCount(SubtractCount(u.Input, u.Cached), u.CacheWrite)
	return &u
}
