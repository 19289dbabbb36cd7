// Package results holds the plain values that a search returns.
package results

import (
	"net/url"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/query"
)

// Page is one page of matching turns.
type Page struct {
	Hits   []Hit   // from Search
	Groups []Group // from SearchSessions

	Total int  // matching turns on all pages; a lower bound unless Exact
	Exact bool // never while TimedOut or Unfinished
	More  bool // another page follows

	TimedOut   bool // the search stopped at its deadline, so hits may be missing
	Unfinished bool // the index does not hold everything yet, so hits may be missing
	Took       time.Duration

	// Agents, Projects and Months are ways to narrow a SearchSessions, the
	// most fruitful first; Months are newest first, as "2026-03".
	Agents, Projects, Months []string
}

// Group is a session's best hits.
type Group struct {
	Session *catalog.Session
	Hits    []Hit
	More    bool // it has further hits, which its own page steps through
}

// Hit is a matching turn, and the item in it that matches best.
type Hit struct {
	Session *catalog.Session // an earlier version, if only that matches
	Turn    int
	Seq     int
	Role    parse.Type // the item's type, or query.Title
	Time    time.Time
	Score   float64 // 0 for a hit that needs thoughts or tools
	Snippet Snippet
}

// URL opens the hit at its item, with the query's matches marked.
func (h Hit) URL(q *query.Query) string {
	address, separator := h.Session.TurnURL(h.Turn, h.Seq), "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return h.Session.WithToken(address+separator+"q="+url.QueryEscape(q.Text), h.Turn)
}

// Snippet is a line of plain text around a match.
type Snippet struct {
	Text  string
	Marks [][2]int // byte ranges of Text, in order and apart
}

// Match is an item that holds matches, for stepping through a session.
type Match struct {
	Turn, Seq int
	Count     int
}
