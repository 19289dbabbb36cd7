package views

import (
	"strconv"
	"time"

	"turnlog/parse"
	"turnlog/search/query"
	"turnlog/search/results"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// TypingHeader marks the request of a keystroke, which runs no regular expression.
const TypingHeader = "Turnlog-Typing"

// Results is one page of a search. Without a Query in its Options it draws nothing.
type Results struct {
	Options transcript.Options
	Now     time.Time
	Newest  bool
	Page    int   // from 1
	Edition int64 // of the index, as the search began; 0 if it was unfinished

	// Found is nil if the search was not run. Then it is either Deferred to a
	// request of its own, or has a Refusal, or waits for Enter.
	Found    *results.Page
	Deferred bool
	Refusal  string
}

// SearchTitle is the title of the search page's tab.
func SearchTitle(options transcript.Options) string {
	if options.Query == nil {
		return "Search"
	}
	return "Search: " + parse.Excerpt(options.Query.Text, 60)
}

func (r Results) link(text string, newest bool, page int) string {
	sort := ""
	if newest {
		sort = "newest"
	}
	return r.Options.SearchLink(text, "sort", sort, "page", pageParam(page))
}

func (r Results) pageLink(page int) string { return r.link(r.Options.Query.Text, r.Newest, page) }

func (r Results) narrowLink(filter, value string) string {
	return r.link(r.Options.Query.With(filter, value), r.Newest, 1)
}

// follows says that the search is to be run again when the index changes. A
// regular expression is too slow to run at every change.
func (r Results) follows() bool { return r.Found.Unfinished || !r.Options.Query.IsRegexp() }

func (r Results) total() string {
	if r.Found.Exact {
		return display.Count(r.Found.Total, "turn")
	}
	return "At least " + display.Count(r.Found.Total, "turn")
}

// isPlain says that the query was read as nothing but words, which needs no telling.
func isPlain(readings []query.Reading) bool {
	for _, reading := range readings {
		if reading.Kind != "word" || reading.Negated || reading.Or {
			return false
		}
	}
	return true
}

func readingText(reading query.Reading) string {
	text := display.Label(reading.Text)
	switch reading.Kind {
	case "word":
	case "phrase":
		text = "“" + text + "”"
	default:
		text = reading.Kind + ": " + text
	}
	if reading.Negated {
		return "not " + text
	}
	return text
}

var roleLabels = map[parse.Type]string{
	query.Title:      "Title",
	parse.User:       "Prompt",
	parse.Assistant:  "Reply",
	parse.Thought:    "Thought",
	parse.ToolCall:   "Tool call",
	parse.ToolOutput: "Tool output",
	parse.Meta:       "Notice",
}

func hitLabel(hit results.Hit) string {
	if hit.Role == query.Title {
		return roleLabels[hit.Role]
	}
	text := roleLabels[hit.Role] + " · turn " + strconv.Itoa(hit.Turn)
	if hit.Session.Version != nil {
		text += " · earlier version"
	}
	return text
}

func hitID(hit results.Hit) string {
	return "hit-" + hit.Session.Key + "-" + transcript.Position{Turn: hit.Turn, Seq: hit.Seq}.ID()
}
