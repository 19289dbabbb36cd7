package views

import (
	"slices"
	"strconv"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/projects"
	"turnlog/search/query"
	"turnlog/search/results"
	"turnlog/views/display"
	"turnlog/views/transcript"
)

// TypingHeader marks the request of a keystroke, which is searched with query.Options.Typing.
const TypingHeader = "Turnlog-Typing"

// Results is one page of a search. Without a Query in its Options it draws nothing.
type Results struct {
	Options     transcript.Options
	Now         time.Time
	Snapshot    *catalog.Snapshot
	AllProjects bool  // lists every project to narrow by, however many
	Edition     int64 // of the index, as the search began; 0 if it was unfinished

	// Found is nil if the search was not run. Then it is either Deferred to a
	// request of its own, or has a Refusal.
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

// how is the way to search that links keep.
func (r Results) how() query.Options {
	how := r.Options.Query.Options
	how.Typing = false
	return how
}

// link leads to the first page of another search of the same kind.
func (r Results) link(text string) string { return r.Options.SearchLinkAs(text, r.how()) }

// linkAs leads to the first page of the same search, done in another way.
func (r Results) linkAs(strict, newest bool) string {
	return r.Options.SearchLinkAs(r.Options.Query.Text, query.Options{Strict: strict, Newest: newest})
}

func (r Results) pageLink(page int, namesAndValues ...string) string {
	return r.Options.SearchLinkAs(r.Options.Query.Text, r.how(), append(namesAndValues, "page", pageParam(page))...)
}

// Address is that of this page of results.
func (r Results) Address() string { return r.pageLink(r.Options.ResultsPage) }

// narrowLink starts again at the first page, which has the best of what is left.
func (r Results) narrowLink(filter, value string) string {
	return r.link(r.Options.Query.With(filter, value))
}

// projects lists those to narrow by, and counts the rest.
func (r Results) projects() (shown []projects.Project, left int) {
	if r.AllProjects {
		return r.Found.Projects, 0
	}
	return display.First(r.Found.Projects, 100)
}

// follows says that the search is to be run again when the index changes. A
// regular expression is too slow to run at every change.
func (r Results) follows() bool { return r.Found.Unfinished || !r.Options.Query.IsRegexp() }

// total counts only the turns that lack no word. Most turns have some word of a question.
func (r Results) total() (count, rest string) {
	complete := r.Found.Complete
	switch count = display.Count(complete.Turns, "turn"); {
	case complete.Turns == 0:
		return "Closest turns", ""
	case !complete.Exact:
		count = "At least " + count
	}
	if complete.Turns < r.Found.Total.Turns && r.Options.Query.Optional() > 0 {
		rest = "with every word"
	}
	return count, rest
}

// startsWeak reports whether the good hits give way to weak ones at a group.
func (r Results) startsWeak(group int) bool {
	isWeak := func(group int) bool { return r.Found.Groups[group].Hits[0].Weak }
	return isWeak(group) && (group == 0 && !r.Found.AfterWeak || group > 0 && !isWeak(group-1))
}

func hasWords(q *query.Query) bool {
	return slices.ContainsFunc(q.Reading(), func(r query.Reading) bool { return r.Kind == "word" && !r.Negated })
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
	query.Note:       "Your note",
	parse.User:       "Prompt",
	parse.Assistant:  "Reply",
	parse.Thought:    "Thought",
	parse.ToolCall:   "Tool call",
	parse.ToolOutput: "Tool output",
	parse.Meta:       "Notice",
}

// hitLabel gives the hit's day if that is not the one that its group shows.
func hitLabel(hit results.Hit, groupTime time.Time) string {
	var turn, day, version string
	if hit.Role != query.Title {
		turn = "turn " + strconv.Itoa(hit.Turn)
	}
	if display.Date(hit.Time) != display.Date(groupTime) {
		day = display.Date(hit.Time)
	}
	if hit.Session.Version != nil {
		version = "earlier version"
	}
	return display.Join(roleLabels[hit.Role], turn, day, version)
}

func hitID(hit results.Hit) string {
	return "hit-" + hit.Session.Key + "-" + transcript.Position{Turn: hit.Turn, Seq: hit.Seq}.ID()
}
