package usage

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"turnlog/parse"
	"turnlog/search/userfile"
)

const priceFileVersion = 1

//go:embed builtin.json
var builtinJSON string

var builtin = sync.OnceValue(func() *table {
	t, wrong := readTable(builtinJSON, &table{})
	if wrong != nil {
		panic("builtin.json: " + wrong.message)
	}
	return t
})

func readPrices(path string) *Prices {
	var raw json.RawMessage
	if err := userfile.Read(path, priceFileVersion, &raw); err != nil {
		return &Prices{File: path, Mistake: err}
	}
	own, wrong := readTable(cmp.Or(string(raw), "{}"), builtin())
	if wrong != nil {
		// The value has lost the blank lines before it, which count too.
		text, _ := (&parse.Source{Path: path}).Text()
		before, _, _ := strings.Cut(text, string(raw))
		line := 1 + strings.Count(before+string(raw[:wrong.offset]), "\n")
		return &Prices{File: path, Mistake: fmt.Errorf("%s, line %d: %s", path, line, wrong.message)}
	}
	return &Prices{File: path, tables: []*table{own, builtin()}}
}

// mistake is something wrong in a table that is valid JSON.
type mistake struct {
	offset  int
	message string
}

// tableReader keeps the first mistake, so that reading need not stop at each step.
type tableReader struct {
	table
	wrong *mistake
}

func (r *tableReader) check(holds bool, at gjson.Result, format string, args ...any) {
	if !holds && r.wrong == nil {
		r.wrong = &mistake{at.Index, fmt.Sprintf(format, args...)}
	}
}

// readTable reads a table that is to lie over another. It is strict, since a
// misspelt name that was passed over would give a wrong figure.
func readTable(text string, under *table) (*table, *mistake) {
	r := tableReader{table: table{models: map[string][]price{}, aliases: map[string]string{}}}
	file := r.object(gjson.Parse(text), `{"prices": […]}`, "prices", "aliases", "version", "asOf", "source")
	r.asOf = file["asOf"].Str
	if list, given := file["prices"]; given {
		r.check(list.IsArray(), list, `"prices" must be a list, like [{"model": "my-model", "input": 3, "output": 15}]`)
		r.readPrices(list)
	}
	if aliases, given := file["aliases"]; given {
		r.readAliases(aliases, under)
	}
	return &r.table, r.wrong
}

// object returns an object's members, which must be among the names if any are given.
func (r *tableReader) object(value gjson.Result, example string, names ...string) map[string]gjson.Result {
	r.check(value.IsObject(), value, "expected an object like %s", example)
	members := map[string]gjson.Result{}
	for key, member := range value.ForEach {
		_, repeated := members[key.Str]
		r.check(!repeated, key, "%q is given twice: remove one", key.Str)
		r.check(names == nil || slices.Contains(names, key.Str), key, "%q means nothing here: the names are %s", key.Str, strings.Join(names, ", "))
		members[key.Str] = member
	}
	return members
}

func (r *tableReader) readPrices(list gjson.Result) {
	type tier struct {
		model string
		price
		row gjson.Result
	}
	var tiers []tier
	has := func(name string, from, above int64) bool {
		return slices.ContainsFunc(r.models[name], func(p price) bool { return p.from == from && p.above == above })
	}
	for _, row := range list.ForEach {
		name, p := r.readPrice(row)
		r.check(!has(name, p.from, p.above), row, `%q has this price twice: remove one, or give it a "from" or an "above"`, name)
		r.models[name] = append(r.models[name], p)
		if p.above > 0 {
			tiers = append(tiers, tier{name, p, row})
		}
	}
	for _, t := range tiers {
		r.check(has(t.model, t.from, 0), t.row, `%q also needs a price without "above", and with the same "from"`, t.model)
	}
	for _, prices := range r.models {
		slices.SortFunc(prices, func(a, b price) int { return cmp.Or(cmp.Compare(b.from, a.from), cmp.Compare(b.above, a.above)) })
	}
}

// mostPerMillion is far above any price, and keeps sums finite.
const mostPerMillion = 1e6

func (r *tableReader) readPrice(row gjson.Result) (name string, p price) {
	members := r.object(row, `{"model": "my-model", "input": 3, "output": 15}`, append([]string{"model", "from", "above"}, rateNames[:]...)...)
	name = modelName(members["model"].Str)
	r.check(name != "", row, `a price needs a "model": the model's id, in quotes`)

	p = price{from: math.MinInt64, rates: noRates}
	if from, given := members["from"]; given {
		date, err := time.Parse(time.DateOnly, from.Str)
		r.check(err == nil, from, `"from" is %s, and must be a date like "2026-09-01"`, shown(from))
		p.from = date.Unix()
	}
	if above, given := members["above"]; given {
		p.above = above.Int()
		r.check(above.Type == gjson.Number && p.above >= 0 && above.Num == float64(p.above), above,
			`"above" is %s, and must be a number of tokens like 200000`, shown(above))
	}
	for kind, rateName := range rateNames {
		rate, given := members[rateName]
		r.check(given || kind != input && kind != output, row, "%q needs %q, in dollars per million tokens", name, rateName)
		if given {
			r.check(rate.Type == gjson.Number && rate.Num >= 0 && rate.Num <= mostPerMillion, rate,
				"%q is %s, and must be dollars per million tokens: a number like 1.25, without quotes", rateName, shown(rate))
			// Other tools' tables give the price of one token.
			r.check(rate.Num == 0 || rate.Num >= 0.001, rate, "%q is %s, which looks like the price of one token: give that of a million", rateName, shown(rate))
			p.rates[kind] = rate.Num
		}
	}
	return name, p
}

func (r *tableReader) readAliases(value gjson.Result, under *table) {
	aliases := r.object(value, `{"my-deployment": "gpt-5"}`)
	for _, id := range slices.Sorted(maps.Keys(aliases)) {
		name := modelName(aliases[id].Str)
		known := r.models[name] != nil || under.models[name] != nil || under.aliases[name] != ""
		r.check(known, aliases[id], "%q stands for %s, which is not the id of a model with a price", id, shown(aliases[id]))
		r.aliases[modelName(id)] = name
	}
}

func modelName(id string) string { return strings.ToLower(strings.TrimSpace(id)) }

func shown(value gjson.Result) string { return parse.Excerpt(value.Raw, 40) }
