package usage

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"turnlog/parse"
)

// Day counts calendar days from 1970. It has no time zone, so a change of the
// clocks cannot make it longer, shorter or ambiguous.
type Day int64

const (
	secondsPerDay = 24 * 60 * 60

	earliest Day = math.MinInt64
	latest   Day = math.MaxInt64
)

// dayOf returns the date that a time has in its own zone.
func dayOf(t time.Time) Day {
	year, month, date := t.Date()
	return Day(time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay)
}

func (d Day) String() string {
	if d == earliest || d == latest {
		return ""
	}
	return time.Unix(int64(d)*secondsPerDay, 0).UTC().Format(time.DateOnly)
}

// calendar finds the local day of moments that mostly come in runs of one day.
type calendar struct {
	zone       *time.Location
	start, end int64 // between these, it is the last day found
	last       Day
}

func (c *calendar) day(unix int64) Day {
	if unix < c.start || unix >= c.end {
		t := time.Unix(unix, 0).In(c.zone)
		hour, minute, second := t.Clock()
		c.last, c.start, c.end = dayOf(t), unix, unix+secondsPerDay-int64(hour*3600+minute*60+second)
		if _, change := t.ZoneBounds(); !change.IsZero() {
			c.end = min(c.end, change.Unix())
		}
	}
	return c.last
}

// Period is a run of local days, with both ends included.
type Period struct {
	from, to, today Day
	zone            *time.Location
}

// DefaultFrom is where a period starts if neither end is given.
const DefaultFrom = "30d"

// ReadPeriod reads the two ends of a period, in the time zone of now. Either
// may be empty. A month or a year is included whole.
func ReadPeriod(from, to string, now time.Time) (Period, error) {
	from, to = strings.TrimSpace(from), strings.TrimSpace(to)
	if from == "" && to == "" {
		from = DefaultFrom
	}
	p := Period{today: dayOf(now), zone: now.Location()}
	var fromErr, toErr error
	p.from, _, fromErr = p.readDays(from)
	_, p.to, toErr = p.readDays(to)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return Period{}, err
	}
	if p.from > p.to {
		return Period{}, fmt.Errorf("the period would start on %s, after its end on %s: swap the two", p.from, p.to)
	}
	return p, nil
}

var lastDays = regexp.MustCompile(`^([1-9]\d{0,3})d$`)

// readDays returns the first and last of the days that a word or date names.
func (p Period) readDays(text string) (first, last Day, err error) {
	switch text = strings.ToLower(text); text {
	case "", "all":
		return earliest, latest, nil
	case "today":
		return p.today, p.today, nil
	case "yesterday":
		return p.today - 1, p.today - 1, nil
	}
	if match := lastDays.FindStringSubmatch(text); match != nil {
		n, _ := strconv.Atoi(match[1])
		return p.today - Day(n-1), p.today - Day(n-1), nil
	}
	for layout, length := range map[string][3]int{"2006-1-2": {0, 0, 1}, "2006-1": {0, 1, 0}, "2006": {1, 0, 0}} {
		if start, err := time.Parse(layout, strings.ReplaceAll(text, "/", "-")); err == nil {
			return dayOf(start), dayOf(start.AddDate(length[0], length[1], length[2])) - 1, nil
		}
	}
	return 0, 0, fmt.Errorf("%q is not a date: write 2026-03-01, 2026-03, 2026, today, yesterday, 7d or all", parse.Excerpt(text, 40))
}

func (p Period) holds(d Day) bool { return p.from <= d && d <= p.to }

// Day returns the local day of a moment, and whether the period holds it.
func (p Period) Day(unix int64) (d Day, held bool) {
	d = dayOf(time.Unix(unix, 0).In(p.zone))
	return d, p.holds(d)
}

// Dates are the ends of a period, as a report gives them.
type Dates struct {
	// From and To are the first and last day. Where the period is open it is that
	// of the data, and To is today at the earliest.
	From     string `json:"from"`
	To       string `json:"to"`
	TimeZone string `json:"timeZone"` // as it is called now: "CET"
}

// Dates closes the period's open ends with the days that have data.
func (p Period) Dates(days ...Day) Dates {
	if len(days) == 0 {
		return p.dates(latest, earliest)
	}
	return p.dates(slices.Min(days), slices.Max(days))
}

func (p Period) dates(first, last Day) Dates {
	from, to := min(p.today, p.to, first), max(p.today, p.from, last)
	if p.from != earliest {
		from = p.from
	}
	if p.to != latest {
		to = p.to
	}
	return Dates{from.String(), to.String(), time.Now().In(p.zone).Format("MST")}
}
