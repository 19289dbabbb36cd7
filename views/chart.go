package views

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"turnlog/search/usage"
	"turnlog/views/display"
)

// chart is stacked bars over time. Across, it is laid out in percentages and
// down in pixels, so that it fits any width and its text keeps its size.
type chart struct {
	title  string
	legend []chartPart // those that occur
	levels []chartLabel
	dates  []chartLabel
	bars   []chartBar
}

// The plot is this many pixels high, between room for labels.
const (
	chartTop    = 10
	plotHeight  = 140
	chartBottom = chartTop + plotHeight
	chartHeight = chartBottom + 24
	// shortestBar keeps a small day apart from an idle one.
	shortestBar = 1.5
)

type chartLabel struct {
	at   float64
	text string
}

type chartBar struct {
	x, width float64 // of its whole slot
	title    string
	parts    []chartPart
	unknown  bool // a mark stands for it, since no height would be true
}

type chartPart struct {
	class, name string
	value       float64
	y, height   float64
}

func costChart(r *usage.Report) chart {
	return newChart(r, "Estimated cost", levelInDollars, func(t usage.Totals) (string, []chartPart) {
		switch {
		case !t.Cost.Known:
			return t.CostText(), nil
		case t.LowerBound():
			return t.CostText(), []chartPart{{class: "lower-bound", name: "At least this", value: t.Cost.Value}}
		}
		return t.CostText(), []chartPart{{class: "cost", name: "Fully priced", value: t.Cost.Value}}
	})
}

// levelInDollars writes a round amount briefly: $0.005, $0.50, $20, $1.5k.
func levelInDollars(amount float64) string {
	switch cents := math.Round(amount*1e8) / 1e6; {
	case cents != math.Trunc(cents):
		return "$" + strings.TrimRight(strconv.FormatFloat(amount, 'f', 8, 64), "0")
	case math.Mod(cents, 100) != 0:
		return "$" + strconv.FormatFloat(amount, 'f', 2, 64)
	}
	return "$" + levelInBrief(amount)
}

func levelInBrief(n float64) string { return usage.Brief(int64(min(math.Round(n), 1<<62))) }

func tokenChart(r *usage.Report) chart {
	return newChart(r, "Tokens", levelInBrief, func(t usage.Totals) (_ string, parts []chartPart) {
		for i, n := range t.Counts() {
			if n.Value > 0 {
				parts = append(parts, chartPart{class: "kind-" + strconv.Itoa(i), name: usage.CountNames[i], value: float64(n.Value)})
			}
		}
		return exactTokens(t), parts
	})
}

// newChart draws a report's days or months. split gives a bar's words and its
// parts, of which an unknown bar has none.
func newChart(r *usage.Report, title string, write func(float64) string, split func(usage.Totals) (string, []chartPart)) chart {
	axis := newTimeAxis(r)
	c := chart{title: title + " per " + r.Step(), dates: axis.labels()}
	tallest := 0.0
	for _, row := range r.By(r.Step()) {
		words, parts := split(row.Totals)
		sum := 0.0
		for _, part := range parts {
			sum += part.value
			c.addToLegend(part)
		}
		tallest = max(tallest, sum)
		c.bars = append(c.bars, chartBar{axis.x(row.Name), axis.slotWidth(), display.Period(row.Name) + ": " + words, parts, parts == nil})
	}
	step := roundStep(tallest / 4)
	top := max(1, math.Ceil(tallest/step)) * step
	for level := 0.0; tallest > 0 && level*step < top+step/2; level++ {
		c.levels = append(c.levels, chartLabel{chartBottom - level*step/top*plotHeight, write(level * step)})
	}
	for _, bar := range c.bars {
		y := float64(chartBottom)
		for i := range bar.parts {
			part := &bar.parts[i]
			if part.height = part.value / top * plotHeight; i == 0 {
				part.height = max(part.height, shortestBar)
			}
			y -= part.height
			part.y = y
		}
	}
	return c
}

// addToLegend adds a part unless the legend has it.
func (c *chart) addToLegend(part chartPart) {
	at, found := slices.BinarySearchFunc(c.legend, part, func(a, b chartPart) int { return strings.Compare(a.class, b.class) })
	if !found {
		c.legend = slices.Insert(c.legend, at, part)
	}
}

func (c chart) hasUnknown() bool {
	return slices.ContainsFunc(c.bars, func(bar chartBar) bool { return bar.unknown })
}

// roundStep is the least of 1, 2, 5, 10 and so on, or of their tenths, that reaches a size.
func roundStep(size float64) float64 {
	if size <= 0 {
		return 1
	}
	power := math.Pow10(int(math.Floor(math.Log10(size))))
	for _, step := range []float64{1, 2, 5} {
		if step*power >= size {
			return step * power
		}
	}
	return 10 * power
}

// timeAxis has a slot for each day or month of a report, idle or not.
type timeAxis struct {
	first   time.Time
	slots   int
	monthly bool
}

func newTimeAxis(r *usage.Report) timeAxis {
	axis := timeAxis{monthly: r.Step() == "month"}
	axis.first, _ = time.Parse(time.DateOnly, r.From)
	axis.slots = max(0, axis.slot(r.To)) + 1
	return axis
}

// slot takes a day or a month, as a report names them.
func (a timeAxis) slot(date string) int {
	t, _ := time.Parse(time.DateOnly, (date + "-01")[:len(time.DateOnly)])
	if a.monthly {
		return (t.Year()-a.first.Year())*12 + int(t.Month()-a.first.Month())
	}
	return int(t.Sub(a.first).Hours() / 24)
}

func (a timeAxis) slotWidth() float64 { return 100 / float64(a.slots) }

func (a timeAxis) x(date string) float64 { return float64(a.slot(date)) * a.slotWidth() }

// labels names as many slots as fit on a phone.
func (a timeAxis) labels() (labels []chartLabel) {
	const most = 4
	every := (a.slots + most - 1) / most
	for slot := (a.slots - 1) % every / 2; slot < a.slots; slot += every {
		text := a.first.AddDate(0, 0, slot).Format("Jan 2")
		if a.monthly {
			text = a.first.AddDate(0, slot, 1-a.first.Day()).Format("Jan 2006")
		}
		labels = append(labels, chartLabel{(float64(slot) + 0.5) * a.slotWidth(), text})
	}
	return labels
}

func percent(n float64) string { return strconv.FormatFloat(n, 'f', 3, 64) + "%" }

func pixels(n float64) string { return strconv.FormatFloat(n, 'f', 1, 64) }
