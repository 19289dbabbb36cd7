package views

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"turnlog/parse"
	"turnlog/search/catalog"
)

// moment writes a local date and time. It is never relative ("5 minutes ago"),
// so that an open page stays true without being drawn again.
func moment(t time.Time) string {
	if t = t.Local(); t.Year() == time.Now().Year() {
		return t.Format("Jan 2, 15:04")
	}
	return t.Format("Jan 2, 2006, 15:04")
}

// day is moment without the time.
func day(t time.Time) string {
	if t = t.Local(); t.Year() == time.Now().Year() {
		return t.Format("Jan 2")
	}
	return t.Format("Jan 2, 2006")
}

func clock(t time.Time) string { return t.Local().Format("15:04") }

// period words a year, month or day as addresses have them: "2026-03".
func period(date string) string {
	if t, err := time.Parse(time.DateOnly, date); err == nil {
		return t.Format("January 2, 2006")
	}
	if t, err := time.Parse("2006-01", date); err == nil {
		return t.Format("January 2006")
	}
	return parse.Excerpt(date, 20)
}

func duration(d time.Duration) string {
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
	return count(int(d.Hours()/24), "day")
}

func number(n int) string { return humanize.Comma(int64(n)) }

func size(bytes int) string { return humanize.Bytes(uint64(bytes)) }

// count writes "1 turn" or "1,800 turns".
func count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ch"):
		return number(n) + " " + noun + "es"
	}
	return number(n) + " " + noun + "s"
}

// tokens lists the counts that are known.
func tokens(usage *parse.Usage) string {
	if usage == nil {
		return ""
	}
	var parts []string
	add := func(n *int64, label string) {
		switch {
		case n == nil:
		case usage.IsLow(n):
			parts = append(parts, "≥ "+humanize.Comma(*n)+" "+label)
		default:
			parts = append(parts, humanize.Comma(*n)+" "+label)
		}
	}
	add(usage.Input, "in")
	add(usage.Cached, "cached")
	if usage.CacheWrite != nil && *usage.CacheWrite > 0 { // most agents never do
		add(usage.CacheWrite, "written to cache")
	}
	add(usage.Output, "out")
	if usage.WebSearches > 0 {
		parts = append(parts, count(int(usage.WebSearches), "web search"))
	}
	return strings.Join(parts, ", ")
}

// Title is what a session is called in lists and headings.
func Title(s *catalog.Session) string { return cmp.Or(s.Title, "Untitled session") }

// label cuts a name from a transcript, which may be of any length, to fit a line.
func label(name string) string { return parse.Excerpt(name, 120) }

// relativePath shortens a path inside the project, whichever system wrote it.
func relativePath(path, cwd string) string {
	cwd = strings.TrimRight(cwd, `/\`)
	if rest, inside := strings.CutPrefix(path, cwd); inside && cwd != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		path = rest[1:]
	}
	return parse.Excerpt(path, 300)
}

// first returns at most n of a list, and how many that leaves out.
func first[T any](list []T, n int) (shown []T, left int) {
	n = min(n, len(list))
	return list[:n], len(list) - n
}
