package usage

import (
	"regexp"
	"strings"

	"turnlog/search/store"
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
	models  map[string][]price // latest first, and of one date the longest context first
	aliases map[string]string
}

// price holds from a moment on, for requests above a length.
type price struct {
	from  int64          // Unix seconds
	above int64          // input tokens, cached or not
	rates [kinds]float64 // dollars per million tokens, or noRate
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

// model is what the tables know of an id in a transcript.
type model struct {
	name   string  // the same for all ids of one model
	prices []price // the first that applies wins
}

var (
	// Routers and editors name the provider, and Google's API says "models/".
	providerPrefix = regexp.MustCompile(`^(anthropic|openai|google|copilot|models)/`)
	dateSuffix     = regexp.MustCompile(`[-@]20\d\d-?(0[1-9]|1[0-2])-?(0[1-9]|[12]\d|3[01])$`)
)

// model looks an id up as written, then without its provider, its date and both,
// and then by its alias. A name that is merely similar is another model.
func (p *Prices) model(id string) model {
	var m model
	add := func(name string) {
		for _, t := range p.tables {
			m.prices = append(m.prices, t.models[name]...)
		}
	}
	id = strings.ToLower(id)
	bare := providerPrefix.ReplaceAllString(id, "")
	m.name = dateSuffix.ReplaceAllString(bare, "")
	for _, name := range [...]string{id, bare, dateSuffix.ReplaceAllString(id, ""), m.name} {
		add(name)
		if alias := p.unalias(name); alias != name {
			add(alias)
			m.name = alias
			break
		}
	}
	return m
}

// unalias follows the user's alias for a name, and then the built-in one.
func (p *Prices) unalias(name string) string {
	for _, t := range p.tables {
		if alias, found := t.aliases[name]; found {
			name = alias
		}
	}
	return name
}

// cost returns a response's price in dollars or, if any rate is missing, all the
// rates that it needs. A count that is unknown adds nothing.
func (m *model) cost(r *store.Response) (dollars float64, needs kindSet) {
	written := max(0, r.CacheWrite)
	hour := min(max(0, r.CacheWriteHour), written)
	counts := [kinds]float64{
		input: float64(max(0, r.Input)), cached: float64(max(0, r.Cached)), output: float64(max(0, r.Output)),
		cacheWrite: float64(written - hour), cacheWriteHour: float64(hour),
	}
	contextLength := counts[input] + counts[cached] + float64(written)
	if r.Summed {
		contextLength = 0 // most requests are short, and nothing says that any of these was not
	}
	rates := m.ratesAt(r.Unix, contextLength)
	priced := true
	for kind, count := range counts {
		if count > 0 {
			dollars += count * rates[kind] / 1e6
			needs |= 1 << kind
			priced = priced && rates[kind] != noRate
		}
	}
	if !priced {
		return 0, needs
	}
	return dollars, 0
}

var noRates = [kinds]float64{noRate, noRate, noRate, noRate, noRate}

func (m *model) ratesAt(unix int64, inputTokens float64) *[kinds]float64 {
	for i := range m.prices {
		if p := &m.prices[i]; unix >= p.from && (p.above == 0 || inputTokens > float64(p.above)) {
			return &p.rates
		}
	}
	return &noRates
}

// names lists the kinds as a price file spells them.
func (set kindSet) names() (names []string) {
	for kind, name := range rateNames {
		if set&(1<<kind) != 0 {
			names = append(names, name)
		}
	}
	return names
}
