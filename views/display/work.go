package display

import (
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"turnlog/parse"
	"turnlog/parse/testrun"
)

// Active writes how long an agent worked, or "" if that is unknown.
func Active(d time.Duration) string {
	const longestInMinutes = 48 * time.Hour
	switch {
	case d <= 0:
		return ""
	case d >= longestInMinutes: // "3 days" would be taken for calendar days
		return Number(int(d.Hours())) + " h active"
	}
	return Duration(d) + " active"
}

// Tests says how a run went, also if its output does not tell.
func Tests(run testrun.Result) string {
	if summary := run.Summary(); summary != "" {
		return summary
	}
	return "tests ran, outcome unknown"
}

// PullRequest is "Pull request #12", without the number if its address has none.
func PullRequest(pull parse.PullRequest) string {
	if number := pull.Number(); number > 0 {
		return "Pull request #" + strconv.Itoa(number)
	}
	return "Pull request"
}

// Weekday writes a day that is given as "2026-03-05" in full.
func Weekday(date string) string {
	t, _ := time.Parse(time.DateOnly, date)
	return t.Format("Monday, January 2, 2006")
}

// Dates writes a run of such days.
func Dates(from, to string) string {
	if from == to {
		return Period(from)
	}
	return Period(from) + " to " + Period(to)
}

// LastQuestion returns the question with which a reply ends, if it ends with one.
func LastQuestion(reply string) string {
	reply = strings.TrimRight(reply, " \n*_")
	if !strings.HasSuffix(reply, "?") && !strings.HasSuffix(reply, "？") {
		return ""
	}
	line := reply[strings.LastIndexByte(reply, '\n')+1:]
	if i := strings.LastIndex(line, ". "); i >= 0 {
		line = line[i+2:]
	}
	return parse.Excerpt(line, 160)
}

// WholeWords drops the word at which a title was cut. It may be the start of a secret, too short to be recognised.
func WholeWords(title string) string {
	if start, cut := strings.CutSuffix(title, "…"); cut {
		if i := strings.LastIndexFunc(start, func(r rune) bool { return r == ' ' || r > unicode.MaxASCII }); i >= 0 {
			_, size := utf8.DecodeRuneInString(start[i:])
			return strings.TrimSpace(start[:i+size]) + "…"
		}
	}
	return title
}

// Capitalized starts one of turnlog's own phrases with a capital.
func Capitalized(phrase string) string { return strings.ToUpper(phrase[:1]) + phrase[1:] }
