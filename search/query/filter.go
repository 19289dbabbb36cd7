package query

import (
	"errors"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"turnlog/parse/git"
	"turnlog/search/words"
)

// Filter is a condition of the form name:value.
type Filter struct {
	Name   string
	value  string // folded
	whole  bool   // it was quoted, so a part of a value will not do
	moment time.Time
	scopes Scope
}

// Target is what a filter is decided by.
type Target int

const (
	Sessions Target = iota // see SessionTests
	Times                  // see HoldsAt
	Facts                  // see HoldsForFact
	Stars
)

var filterTargets = map[string]Target{
	"agent": Sessions, "project": Sessions, "root": Sessions, "session": Sessions,
	"after": Times, "before": Times,
	"branch": Facts, "model": Facts, "tool": Facts, "file": Facts, "is": Facts, "in": Facts, "commit": Facts, "pr": Facts,
}

const longestFilterName = len("project")

// On says what decides the filter.
func (f *Filter) On() Target {
	if f.Name == "is" && f.value == "starred" {
		return Stars
	}
	return filterTargets[f.Name]
}

func newFilter(name, value string, whole bool, now time.Time) (*Filter, error) {
	f := &Filter{Name: name, value: foldValue(strings.TrimSpace(value)), whole: whole}
	var err error
	switch name {
	case "after", "before":
		f.moment, err = readDate(f.value, now)
	case "commit":
		f.value, err = readHash(f.value)
	case "pr":
		f.value, err = readPull(f.value)
	case "is":
		f.value, err = complete(f.value, "error", "starred")
	case "in":
		f.value, err = complete(strings.TrimSuffix(f.value, "s"), "user", "assistant", "thought", "tool", "note")
	}
	return f, err
}

func foldValue(value string) string { return strings.ReplaceAll(words.Fold(value), `\`, "/") }

// complete accepts a half-typed choice, so that results hold still meanwhile.
func complete(value string, choices ...string) (string, error) {
	i := slices.IndexFunc(choices, func(choice string) bool { return value != "" && strings.HasPrefix(choice, value) })
	if i < 0 {
		return "", errors.New("it takes " + strings.Join(choices, ", "))
	}
	return choices[i], nil
}

var agoPattern = regexp.MustCompile(`^(\d{1,4})([hdwmy])$`)

// readDate returns the moment at which the named day, month or year starts.
func readDate(value string, now time.Time) (time.Time, error) {
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	switch value {
	case "today":
		return today, nil
	case "yesterday":
		return today.AddDate(0, 0, -1), nil
	}
	if ago := agoPattern.FindStringSubmatch(value); ago != nil {
		n, _ := strconv.Atoi(ago[1])
		return map[string]time.Time{
			"h": now.Add(-time.Duration(n) * time.Hour),
			"d": now.AddDate(0, 0, -n),
			"w": now.AddDate(0, 0, -7*n),
			"m": now.AddDate(0, -n, 0),
			"y": now.AddDate(-n, 0, 0),
		}[ago[2]], nil
	}
	for _, layout := range []string{"2006-1-2", "2006-1", "2006"} {
		if date, err := time.ParseInLocation(layout, strings.ReplaceAll(value, "/", "-"), now.Location()); err == nil {
			return date, nil
		}
	}
	return time.Time{}, errors.New("a date looks like 2026-03-01, 2026-03, yesterday or 7d")
}

// HoldsAt decides a filter on Times, for a turn that started then.
func (f *Filter) HoldsAt(unix int64) bool { return (unix >= f.moment.Unix()) == (f.Name == "after") }

// HoldsForFact decides a filter on Facts, for one of an item's facts.
func (f *Filter) HoldsForFact(fact string) bool {
	value, ok := strings.CutPrefix(fact, f.Name+":")
	switch {
	case !ok:
		return false
	case f.Name == "commit":
		return git.SameHash(value, f.value)
	case f.Name == "pr":
		return value == f.value
	case f.Name == "in":
		return f.scopes&scopeNamed(value) != 0
	case f.Name == "file" && f.whole:
		return strings.HasSuffix("/"+value, "/"+strings.TrimPrefix(path.Clean(f.value), "/"))
	case f.Name == "file":
		return strings.Contains(value, strings.TrimPrefix(f.value, "./"))
	}
	return f.matches(value)
}

func (f *Filter) matches(value string) bool {
	return value == f.value || !f.whole && strings.Contains(value, f.value)
}
