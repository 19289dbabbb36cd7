package export

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Choice says how much of a session goes out.
type Choice struct {
	Toggles
	Turns   Range
	Header  bool // a range keeps the title, summaries and all else that tells of the whole session
	Full    bool // calls are drawn opened
	Images  bool // images are included, although they cannot be masked
	Notes   bool // the person's notes are included
	Secrets bool // nothing is masked
}

// Range is consecutive turns, including both ends. The zero value is all of them.
type Range struct {
	First, Last int
	Limited     bool
}

// Between returns the Range from one turn to another.
func Between(first, last int) Range { return Range{First: first, Last: last, Limited: true} }

// ParseRange reads "3", "3-7", "3-", "-7" or "all". An empty text is "all".
func ParseRange(text string) (Range, error) {
	if text == "" || text == "all" || text == "-" {
		return Range{}, nil
	}
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, firstErr := turnNumber(from, 0)
	last, lastErr := turnNumber(to, math.MaxInt32)
	if firstErr != nil || lastErr != nil || first > last {
		return Range{}, errors.New("turns must be a number or a rising range, such as 3, 3-7 or 3-")
	}
	return Between(first, last), nil
}

func turnNumber(text string, ifEmpty int) (int, error) {
	if text == "" {
		return ifEmpty, nil
	}
	n, err := strconv.ParseUint(text, 10, 31)
	return int(n), err
}

// UnmarshalText is ParseRange.
func (r *Range) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRange(string(text))
	return err
}

// Holds reports whether a turn is in the range.
func (r Range) Holds(turn int) bool { return !r.Limited || r.First <= turn && turn <= r.Last }

// String is the reverse of ParseRange.
func (r Range) String() string {
	switch {
	case !r.Limited:
		return "all"
	case r.First == r.Last:
		return strconv.Itoa(r.First)
	case r.Last == math.MaxInt32:
		return fmt.Sprintf("%d-", r.First)
	}
	return fmt.Sprintf("%d-%d", r.First, r.Last)
}

// Words names the range in a sentence: "turns 3–7".
func (r Range) Words() string {
	switch {
	case !r.Limited:
		return "all turns"
	case r.Last == 0:
		return "the preamble"
	case r.Last == max(r.First, 1):
		return fmt.Sprintf("turn %d", r.Last)
	}
	return fmt.Sprintf("turns %d–%d", max(r.First, 1), r.Last)
}
