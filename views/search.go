package views

import (
	"html"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"turnlog/parse"
	"turnlog/search/query"
	"turnlog/search/results"
)

// TypingHeader marks the request of a keystroke, which runs no regular expression.
const TypingHeader = "Turnlog-Typing"

// Results is one page of a search. Without a Query in its Options it draws nothing.
type Results struct {
	Options Options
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
func SearchTitle(options Options) string {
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
	return r.Options.searchLink(text, "sort", sort, "page", pageParam(page))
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
		return count(r.Found.Total, "turn")
	}
	return "At least " + count(r.Found.Total, "turn")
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
	text := label(reading.Text)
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
	return "hit-" + hit.Session.Key + "-" + Position{hit.Turn, hit.Seq}.ID()
}

// marked draws plain text with the given byte ranges marked.
func marked(text string, marks [][2]int) templ.Component {
	var out strings.Builder
	end := 0
	for _, mark := range marks {
		out.WriteString(html.EscapeString(text[end:mark[0]]))
		out.WriteString("<mark>" + html.EscapeString(text[mark[0]:mark[1]]) + "</mark>")
		end = mark[1]
	}
	out.WriteString(html.EscapeString(text[end:]))
	return templ.Raw(out.String())
}
