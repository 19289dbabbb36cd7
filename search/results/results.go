// Package results holds the plain values that a search returns.
package results

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/search/projects"
	"turnlog/search/query"
)

// Page is one page of matching turns.
type Page struct {
	Query  *query.Query // as it was searched, with any corrections
	Hits   []Hit        // from Search
	Groups []Group      // from SearchSessions

	// Total counts the matching turns on all pages, and Complete those that lack no word.
	Total, Complete Count
	Offset          int  // of this page
	More            bool // another page follows
	AfterWeak       bool // the page before ended with weak hits

	TimedOut   bool // the search stopped at its deadline, so hits may be missing
	Unfinished bool // the index does not hold everything yet, so hits may be missing
	Took       time.Duration

	// Agents, Projects and Months are ways to narrow a SearchSessions, the
	// most fruitful first; Months are newest first, as "2026-03".
	Agents, Months []string
	Projects       []projects.Project
}

// Count is a number of turns. It is a lower bound unless Exact.
type Count struct {
	Turns int
	Exact bool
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
	Role    parse.Type // the item's type, query.Title or query.Note
	Time    time.Time
	Score   float64  // 0 if the order is by time
	Weak    bool     // it scores far below the best hit
	Missing []string // the query's words that the turn lacks
	Snippet Snippet
}

// URL opens the hit at its item, with the query's matches marked.
func (h Hit) URL(q *query.Query) string {
	address, separator := h.Session.TurnURL(h.Turn, h.Seq), "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	address += separator + "q=" + url.QueryEscape(q.Text)
	if q.NeedsAll() {
		address += "&strict=1"
	}
	return h.Session.WithToken(address, h.Turn)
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
	Pasted    bool // they are of the pasted line
}

// Steps returns the matches to step through from an item, or from none if turn and seq are 0.
// Those of a pasted line are not mixed with those of its words.
func Steps(matches []Match, turn, seq int) []Match {
	pasted := slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return !m.Pasted })
	if slices.ContainsFunc(pasted, func(m Match) bool { return m.Turn == turn && m.Seq == seq || turn == 0 && seq == 0 }) {
		return pasted
	}
	return matches
}
