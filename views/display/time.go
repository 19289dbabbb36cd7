package display

import (
	"fmt"
	"time"

	"turnlog/parse"
)

// DateTime writes a local date and time, with the year only if it is not this one. It is
// never relative ("5 minutes ago"), so that an open page stays true without an update.
func DateTime(t time.Time) string { return Date(t) + ", " + Clock(t) }

// Date is DateTime without the time.
func Date(t time.Time) string {
	if t = t.Local(); t.Year() == time.Now().Year() {
		return t.Format("Jan 2")
	}
	return t.Format("Jan 2, 2006")
}

// Clock is DateTime without the date.
func Clock(t time.Time) string { return t.Local().Format("15:04") }

// FullDateTime always has the year and the zone, for text that is read later or elsewhere.
func FullDateTime(t time.Time) string { return t.Local().Format("Jan 2, 2006, 15:04 MST") }

// Timestamp writes a local date and time in digits, for terminals and models.
func Timestamp(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// Period writes a year, month or day that is given as "2026", "2026-03" or "2026-03-05".
func Period(date string) string {
	if t, err := time.Parse(time.DateOnly, date); err == nil {
		return t.Format("January 2, 2006")
	}
	if t, err := time.Parse("2006-01", date); err == nil {
		return t.Format("January 2006")
	}
	return parse.Excerpt(date, 20)
}

// Duration writes a length of time in its largest units: "40 s", "2 h 5 min".
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", max(1, d.Milliseconds()))
	case d < time.Minute:
		return fmt.Sprintf("%d s", int(d.Seconds()))
	case d < time.Hour:
		return fmt.Sprintf("%d min", int(d.Minutes()))
	case d < 48*time.Hour:
		return fmt.Sprintf("%d h %d min", int(d.Hours()), int(d.Minutes())%60)
	}
	return Count(int(d.Hours()/24), "day")
}
