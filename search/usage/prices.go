package usage

import (
	"cmp"
	"strings"
	"time"

	"turnlog/search/facts"
)

// Prices is the user's price table over the built-in one.
type Prices struct {
	File string // where the user's table is, or would be
	// Mistake says what is wrong in File. Nothing has a price then, since the
	// built-in figures may be the very ones that it means to replace.
	Mistake error

	tables []*table // the first that has a price wins
}

// table is one file of prices.
type table struct {
	asOf    string
	models  map[string][]price // the most specific first, and of those the latest
	aliases map[string]string
}

// price is one row of a table.
type price struct {
	condition
	rates     [kinds]float64 // dollars per million tokens, or noRate
	webSearch float64        // dollars per thousand, or noRate
}

// condition says which requests a price holds for.
type condition struct {
	tier  string // "" for the standard service
	from  int64  // Unix seconds
	hours hours
	above int64 // input tokens, cached or not
}

// hours is a part of the day, in seconds from midnight UTC. It may run past
// midnight. The zero value is the whole day.
type hours struct {
	start, end int64
	weekdays   bool // Saturday and Sunday are left out
}

func (h hours) hold(unix int64) bool {
	if h.weekdays {
		if day := time.Unix(unix, 0).UTC().Weekday(); day == time.Saturday || day == time.Sunday {
			return false
		}
	}
	second := unix % secondsPerDay
	if h.start < h.end {
		return h.start <= second && second < h.end
	}
	return h.start <= second || second < h.end
}

const noRate = -1

// The kinds of token that have a rate of their own.
const (
	input = iota
	cached
	cacheWrite
	cacheWriteHour
	output
	kinds
)

// rateNames are the kinds as a price file spells them.
var rateNames = [kinds]string{"input", "cached", "cacheWrite", "cacheWriteHour", "output"}

// kindSet has a bit for each kind.
type kindSet uint8

// names lists the kinds as a price file spells them.
func (set kindSet) names() (names []string) {
	for kind, name := range rateNames {
		if set&(1<<kind) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// charge is what one response costs.
type charge struct {
	dollars float64
	// needs lists all the rates that the response needs, if one is missing. It is unpriced then.
	needs kindSet
	// low says that dollars leaves out a surcharge, for want of its rate or of the counts that decide it.
	low bool
}

// cost prices a response. A count that is unknown adds nothing.
func (m *model) cost(r *facts.Response) charge {
	written := max(0, r.CacheWrite)
	hour := min(max(0, r.CacheWriteHour), written)
	counts := [kinds]float64{
		input: float64(max(0, r.Input)), cached: float64(max(0, r.Cached)), output: float64(max(0, r.Output)),
		cacheWrite: float64(written - hour), cacheWriteHour: float64(hour),
	}
	tier := r.Tier
	if m.regional {
		tier = strings.TrimPrefix(tier+"+regional", "+")
	}
	var c charge
	p := m.priceAt(tier, r.Unix, counts[input]+counts[cached]+float64(written))
	if r.Summed {
		// A sum does not say whether any of its requests was long, or what they wrote to the cache.
		short := m.priceAt(tier, r.Unix, 0)
		c.low = p != short || r.CacheWrite == facts.Unknown && counts[input] > 0 && short.rates[cacheWrite] > short.rates[input]
		p = short
	}

	priced := p != &noPrice
	for kind, count := range counts {
		if count > 0 {
			c.dollars += count * p.rates[kind] / 1e6
			c.needs |= 1 << kind
			priced = priced && p.rates[kind] != noRate
		}
	}
	if !priced {
		return charge{needs: cmp.Or(c.needs, 1<<input|1<<output)}
	}
	c.needs = 0
	c.dollars += float64(r.WebSearches) * max(0, p.webSearch) / 1e3
	// Every tier costs at least the standard price, except these two.
	discounted := tier == "flex" || tier == "batch"
	c.low = c.low || p.tier != tier && !discounted || r.WebSearches > 0 && p.webSearch == noRate
	return c
}

var noPrice = price{rates: [kinds]float64{noRate, noRate, noRate, noRate, noRate}, webSearch: noRate}

// priceAt returns the price of a tier or, failing that, of the first of several
// tiers, or the standard one.
func (m *model) priceAt(tier string, unix int64, inputTokens float64) *price {
	first, _, _ := strings.Cut(tier, "+")
	for i := range m.prices {
		p := &m.prices[i]
		if (p.tier == "" || p.tier == tier || p.tier == first) && unix >= p.from && p.hours.hold(unix) &&
			(p.above == 0 || inputTokens > float64(p.above)) {
			return p
		}
	}
	return &noPrice
}
