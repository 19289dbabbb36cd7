package usage

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// The site and the terminal both format figures here, so that both mark lower bounds alike.

const atLeast = "≥ "

// CostText is "$1.20", "≥ $1.20" if that leaves something out, "unpriced" or "unknown".
func (t Totals) CostText() string {
	switch {
	case !t.Cost.Known && t.Unpriced > 0:
		return "unpriced"
	case !t.Cost.Known:
		return "unknown"
	case t.LowerBound():
		return atLeast + dollars(t.Cost.Value, math.Floor)
	}
	return dollars(t.Cost.Value, math.Round)
}

// dollars writes cents, or below a cent its first digit, so that only what is free reads as $0.
func dollars(amount float64, round func(float64) float64) string {
	places := 2
	if amount > 0 && amount < 0.01 {
		places = int(math.Ceil(-math.Log10(amount)))
	}
	scale := math.Pow10(places)
	const noise = 1e-6 // or 0.29 would be rounded down to 0.28
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(round(amount*scale+noise)/scale, 'f', places, 64), ".")
	if n, err := strconv.ParseInt(whole, 10, 64); err == nil {
		whole = humanize.Comma(n)
	}
	return "$" + whole + "." + fraction
}

// CountNames are the headings of Counts.
var CountNames = [...]string{"Uncached", "Cached", "Cache writes", "Output"}

// Counts lists the four kinds of token.
func (t Totals) Counts() [len(CountNames)]Count {
	return [...]Count{t.Input, t.Cached, t.CacheWrite, t.Output}
}

// CountTexts formats the Counts, in full or briefly. A dash is a kind that the agent
// does not count apart from the rest of the input.
func (t Totals) CountTexts(brief bool) (texts [len(CountNames)]string) {
	for i, count := range t.Counts() {
		switch ofCache := i == 1 || i == 2; {
		case count.Known:
			texts[i] = countText(count.Value, brief, t.Low&(1<<i) != 0)
		case ofCache && t.Input.Known:
			texts[i] = "–"
		default:
			texts[i] = "unknown"
		}
	}
	return texts
}

// TokensText formats the sum of all counts briefly: "5.1M", or "≥ 5.1M".
func (t Totals) TokensText() string { return countText(t.Tokens().Value, true, t.Low&allCounts != 0) }

func countText(n int64, brief, low bool) string {
	switch {
	case brief && low:
		return atLeast + Brief(threeDigits(n))
	case brief:
		return Brief(n)
	case low:
		return atLeast + humanize.Comma(n)
	}
	return humanize.Comma(n)
}

// threeDigits rounds down, so that a lower bound stays one.
func threeDigits(n int64) int64 {
	unit := int64(1)
	for n/unit >= 1000 {
		unit *= 10
	}
	return n / unit * unit
}

// Brief writes a count to three digits: 950, 12.3k, 4.56M.
func Brief(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(n), 'e', 2, 64), 64)
	units, power := "kMBT", 1
	for ; power < len(units) && rounded >= math.Pow(1000, float64(power+1)); power++ {
	}
	return strconv.FormatFloat(rounded/math.Pow(1000, float64(power)), 'f', -1, 64) + units[power-1:power]
}

// Omissions says in a few words each what the cost leaves out.
func (t Totals) Omissions() (omissions []string) {
	add := func(n int, thing, which string) {
		if n > 0 {
			omissions = append(omissions, fmt.Sprint(humanize.Comma(int64(n)), " ", english.PluralWord(n, thing, ""), " ", which))
		}
	}
	add(t.Unpriced, "response", "with no price")
	add(t.Partial-t.Underpriced, "response", "counted only in part")
	add(t.Underpriced, "response", "priced without a surcharge that may apply")
	add(t.Uncounted, "session", "with token counts missing")
	return omissions
}

// Title is what to call a row of one of the Groupings.
func (r Row) Title(grouping string) string {
	switch grouping {
	case "session":
		return cmp.Or(r.Label, "Untitled session")
	case "project":
		return cmp.Or(r.Label, r.Name, "No project")
	}
	return cmp.Or(r.Label, r.Name, "Unknown "+grouping)
}
