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

// PriceFileError is a mistake in the user's price file.
type PriceFileError struct{ error }

func readPrices(path string) *Prices {
	var raw json.RawMessage
	if err := userfile.Read(path, priceFileVersion, &raw); err != nil {
		return &Prices{File: path, Mistake: PriceFileError{err}}
	}
	own, wrong := readTable(cmp.Or(string(raw), "{}"), builtin())
	if wrong != nil {
		// The value has lost the blank lines before it, which count too.
		text, _ := (&parse.Source{Path: path}).Text()
		before, _, _ := strings.Cut(text, string(raw))
		line := 1 + strings.Count(before+string(raw[:wrong.offset]), "\n")
		return &Prices{File: path, Mistake: PriceFileError{fmt.Errorf("%s, line %d: %s", path, line, wrong.message)}}
	}
	return &Prices{File: path, tables: []*table{own, builtin()}}
}

// tableError is something wrong in a table that is valid JSON.
type tableError struct {
	offset  int
	message string
}

// tableReader keeps the first mistake, so that reading need not stop at each step.
type tableReader struct {
	table
	wrong *tableError
}

func (r *tableReader) check(holds bool, at gjson.Result, format string, args ...any) {
	if !holds && r.wrong == nil {
		r.wrong = &tableError{at.Index, fmt.Sprintf(format, args...)}
	}
}

// readTable reads a table that is to lie over another. It is strict, since a
// misspelt name that was passed over would give a wrong figure.
func readTable(text string, under *table) (*table, *tableError) {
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
		if names != nil && !slices.Contains(names, key.Str) {
			r.check(false, key, "%q means nothing here: the names are %s", key.Str, strings.Join(names, ", "))
		}
		members[key.Str] = member
	}
	return members
}

func (r *tableReader) readPrices(list gjson.Result) {
	type entry struct {
		model string
		condition
		row gjson.Result
	}
	var entries []entry
	has := func(name string, c condition) bool {
		return slices.ContainsFunc(r.models[name], func(p price) bool { return p.condition == c })
	}
	for _, row := range list.ForEach {
		name, p := r.readPrice(row)
		r.check(!has(name, p.condition), row, `%q has this price twice: remove one, or give it a "from" or an "above"`, name)
		r.models[name] = append(r.models[name], p)
		entries = append(entries, entry{name, p.condition, row})
	}
	for _, e := range entries {
		e.above = 0
		r.check(has(e.model, e.condition), e.row, `%q also needs a price without "above", and with the same "from"`, e.model)
	}
	for _, prices := range r.models {
		slices.SortFunc(prices, func(a, b price) int {
			return cmp.Or(cmp.Compare(b.tier, a.tier), cmp.Compare(b.from, a.from),
				cmp.Compare(b.hours.start+b.hours.end, a.hours.start+a.hours.end), cmp.Compare(b.above, a.above))
		})
	}
}

// maxRate is far above any price, and keeps sums finite.
const maxRate = 1e6

var priceNames = slices.Concat([]string{"model", "from", "above", "tier", "hours"}, rateNames[:], []string{"webSearch"})

func (r *tableReader) readPrice(row gjson.Result) (name string, p price) {
	members := r.object(row, `{"model": "my-model", "input": 3, "output": 15}`, priceNames...)
	name = modelName(members["model"].Str)
	r.check(name != "", row, `a price needs a "model": the model's id, in quotes`)

	p = noPrice
	p.condition = r.readCondition(members)
	if rate, given := members["webSearch"]; given {
		r.check(rate.Type == gjson.Number && rate.Num >= 0 && rate.Num <= maxRate, rate,
			`"webSearch" is %s, and must be dollars per thousand searches: a number like 10`, shown(rate.Raw))
		p.webSearch = rate.Num
	}
	for kind, rateName := range rateNames {
		rate, given := members[rateName]
		r.check(given || kind != input && kind != output, row, "%q needs %q, in dollars per million tokens", name, rateName)
		if given {
			r.check(rate.Type == gjson.Number && rate.Num >= 0 && rate.Num <= maxRate, rate,
				"%q is %s, and must be dollars per million tokens: a number like 1.25, without quotes", rateName, shown(rate.Raw))
			// Other tools' tables give the price of one token.
			r.check(rate.Num == 0 || rate.Num >= 0.001, rate, "%q is %s, which looks like the price of one token: give that of a million", rateName, shown(rate.Raw))
			p.rates[kind] = rate.Num
		}
	}
	return name, p
}

func (r *tableReader) readCondition(members map[string]gjson.Result) condition {
	c := condition{from: math.MinInt64}
	if from, given := members["from"]; given {
		date, err := time.Parse(time.DateOnly, from.Str)
		r.check(err == nil, from, `"from" is %s, and must be a date like "2026-09-01"`, shown(from.Raw))
		c.from = date.Unix()
	}
	if above, given := members["above"]; given {
		c.above = above.Int()
		r.check(above.Type == gjson.Number && c.above >= 0 && above.Num == float64(c.above), above,
			`"above" is %s, and must be a number of tokens like 200000`, shown(above.Raw))
	}
	if tier, given := members["tier"]; given {
		c.tier = modelName(tier.Str)
		r.check(c.tier != "" && c.tier != "standard", tier, `"tier" is %s, and must be a name like "fast": the standard price has none`, shown(tier.Raw))
	}
	if span, given := members["hours"]; given {
		second := func(clock string) int64 {
			t, err := time.Parse("15:04", strings.TrimSpace(clock))
			r.check(err == nil, span, `"hours" is %s, and must be a span of the day in UTC like "01:00-04:00" or "01:00-04:00 Mon-Fri"`, shown(span.Raw))
			return int64(t.Hour()*3600 + t.Minute()*60)
		}
		times, weekdays := strings.CutSuffix(strings.ToLower(strings.TrimSpace(span.Str)), "mon-fri")
		start, end, _ := strings.Cut(times, "-")
		c.hours = hours{second(start), second(end), weekdays}
	}
	return c
}

func (r *tableReader) readAliases(value gjson.Result, under *table) {
	aliases := r.object(value, `{"my-deployment": "gpt-5"}`)
	for _, id := range slices.Sorted(maps.Keys(aliases)) {
		name := modelName(aliases[id].Str)
		known := r.models[name] != nil || under.models[name] != nil || under.aliases[name] != ""
		r.check(known, aliases[id], "%q stands for %s, which is not the id of a model with a price", id, shown(aliases[id].Raw))
		r.aliases[modelName(id)] = name
	}
}

// shown is a value as a message quotes it. It is cut short only if there is a message.
type shown string

func (s shown) String() string { return parse.Excerpt(string(s), 40) }
