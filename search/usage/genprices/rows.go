package main

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// row is one entry of a price file. docs/usage.md explains the fields.
type row struct {
	Model          string  `json:"model"`
	Tier           string  `json:"tier,omitempty"`
	From           string  `json:"from,omitempty"`
	Hours          string  `json:"hours,omitempty"`
	Above          int64   `json:"above,omitempty"`
	Input          float64 `json:"input"`
	Cached         float64 `json:"cached"`
	CacheWrite     float64 `json:"cacheWrite"`
	CacheWriteHour float64 `json:"cacheWriteHour,omitempty"`
	Output         float64 `json:"output"`
	WebSearch      float64 `json:"webSearch,omitempty"`
}

// rows returns all of a model's prices.
func (m model) rows() (rows []row) {
	var dated, hourly []period
	for _, p := range m.Prices {
		if p.Constraint.StartTime == "" {
			dated = append(dated, p)
		} else {
			hourly = append(hourly, p)
		}
	}
	for i, p := range dated {
		from := p.Constraint.StartDate
		rows = append(rows, byLength(row{From: from}, p.Prices)...)
		// The package cannot date its peak hours. Its notes say that they came with the first dated price.
		if i > 0 || len(dated) == 1 {
			for _, peak := range hourly {
				hours := peak.Constraint.StartTime[:len("00:00")] + "-" + peak.Constraint.EndTime[:len("00:00")]
				// The package has no field for days of the week, so it exempts weekends in a comment.
				if strings.Contains(strings.ToLower(m.Comments), "weekends") {
					hours += " Mon-Fri"
				}
				rows = append(rows, byLength(row{From: from, Hours: hours}, peak.Prices)...)
			}
		}
		for _, variant := range m.Variants {
			tier, start := variant.When["service_tier"], variant.Constraint.StartDate
			if ended := i+1 < len(dated) && dated[i+1].Constraint.StartDate <= start; ended || tier == "" || len(variant.Prices) == 0 {
				continue
			}
			rates := maps.Clone(p.Prices) // a variant names only the rates that differ
			maps.Copy(rates, variant.Prices)
			rows = append(rows, byLength(row{Tier: tier, From: max(from, start)}, rates)...)
		}
	}
	return rows
}

// byLength fills in a row for each length of input at which a rate changes.
func byLength(r row, rates map[string]rate) (rows []row) {
	lengths := map[int64]bool{0: true}
	for _, name := range []string{"input_mtok", "cache_read_mtok", "cache_write_mtok", "cache_write_1h_mtok", "output_mtok"} {
		for _, tier := range rates[name].Tiers {
			lengths[int64(tier.Start)] = true
		}
	}
	for _, r.Above = range slices.Sorted(maps.Keys(lengths)) {
		price := func(name string, otherwise float64) float64 {
			found, given := rates[name]
			if !given {
				return otherwise
			}
			dollars := found.Base
			for _, tier := range found.Tiers {
				if int64(tier.Start) <= r.Above {
					dollars = tier.Price
				}
			}
			return dollars
		}
		r.Input, r.Output = price("input_mtok", 0), price("output_mtok", 0)
		// A provider with no rate for its cache charges those tokens as input.
		r.Cached, r.CacheWrite = price("cache_read_mtok", r.Input), price("cache_write_mtok", r.Input)
		r.CacheWriteHour, r.WebSearch = price("cache_write_1h_mtok", 0), price("web_searches_kcount", 0)
		rows = append(rows, r)
	}
	return rows
}

// scaled returns the row with every rate for tokens multiplied.
func (r row) scaled(factor float64) row {
	for _, rate := range []*float64{&r.Input, &r.Cached, &r.CacheWrite, &r.CacheWriteHour, &r.Output} {
		*rate = math.Round(*rate*factor*1e6) / 1e6
	}
	return r
}

// current returns the latest standard price of a short request.
func current(rows []row) (latest row) {
	for _, r := range rows {
		if r.Tier == "" && r.Hours == "" && r.Above == 0 {
			latest = r
		}
	}
	return latest
}
