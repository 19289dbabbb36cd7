package api

import (
	"cmp"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"turnlog/search/engine"
	"turnlog/search/query"
	"turnlog/search/results"
	"turnlog/views/export"
)

// Limits on a page of results.
const (
	DefaultLimit = 20
	MaxLimit     = 10_000
	MaxOffset    = 1_000_000
)

// Results is the answer of /api/search.
type Results struct {
	Total int  `json:"total"`
	Exact bool `json:"exact"`
	// Complete counts those of the Total that lack no word.
	Complete      int          `json:"complete"`
	CompleteExact bool         `json:"completeExact"`
	More          bool         `json:"more"`
	TimedOut      bool         `json:"timedOut"`
	Unfinished    bool         `json:"unfinished"`
	Notes         []string     `json:"notes,omitempty"`
	Corrections   []Correction `json:"corrections,omitempty"`
	// Literal is set when the query excludes words, and searches for its text instead.
	Literal string   `json:"literal,omitempty"`
	Results []Result `json:"results"`
}

// Correction is a word that no turn has, and the one that was searched for instead.
type Correction struct {
	Typed    string `json:"typed"`
	Searched string `json:"searched"`
}

// Result is a matching turn.
type Result struct {
	Session string `json:"session"`
	// Version is the id of the earlier version that has the turn, if the session no longer does.
	Version   string    `json:"version,omitempty"`
	Path      string    `json:"path"`
	Agent     string    `json:"agent"`
	Title     string    `json:"title"`
	Project   string    `json:"project,omitempty"`
	Turn      int       `json:"turn"`
	Seq       int       `json:"seq"`
	Role      string    `json:"role"`
	Snippet   string    `json:"snippet"`
	Marks     [][2]int  `json:"marks,omitempty"` // ranges of Snippet's UTF-8 bytes
	Timestamp time.Time `json:"timestamp"`
	Score     float64   `json:"score"`
	Missing   []string  `json:"missing,omitempty"`
	Weak      bool      `json:"weak,omitempty"`
	URL       string    `json:"url"`
}

func (a *api) search(c echo.Context) error {
	order := cmp.Or(c.QueryParam("sort"), "relevance")
	if order != "relevance" && order != "newest" {
		return refuse(http.StatusBadRequest, "sort must be relevance or newest")
	}
	strict, err := export.ReadFlag(c.QueryParams(), "strict", false)
	if err != nil {
		return refuse(http.StatusBadRequest, "%v", err)
	}
	q, queryErr := query.Parse(c.QueryParam("q"), time.Now(), query.Options{Strict: strict, Newest: order == "newest"})
	limit, limitErr := number(c, "limit", DefaultLimit, 1, MaxLimit)
	offset, offsetErr := number(c, "offset", 0, 0, MaxOffset)
	if err := cmp.Or(queryErr, limitErr, offsetErr); err != nil {
		return err
	}
	found, err := a.lib.Engine.Search(c.Request().Context(), engine.Request{Query: q, Offset: offset, Limit: limit, WithEarlier: true})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, newResults(found))
}

func newResults(found *results.Page) Results {
	q := found.Query
	answer := Results{
		Total: found.Total.Turns, Complete: found.Complete.Turns, Exact: found.Total.Exact, CompleteExact: found.Complete.Exact,
		More: found.More, TimedOut: found.TimedOut, Unfinished: found.Unfinished,
		Notes: q.Notes, Results: make([]Result, 0, len(found.Hits)),
	}
	if q.Excludes() {
		answer.Literal = q.Literal()
	}
	for _, word := range q.Corrections() {
		answer.Corrections = append(answer.Corrections, Correction{word.Text, word.Correction})
	}
	for _, hit := range found.Hits {
		s := hit.Session
		answer.Results = append(answer.Results, Result{
			Session: s.MainKey(), Version: versionOf(s), Path: s.FileID(), Agent: s.Agent, Title: s.Title, Project: s.Project.Name,
			Turn: hit.Turn, Seq: hit.Seq, Role: string(hit.Role), Snippet: hit.Snippet.Text, Marks: hit.Snippet.Marks,
			Timestamp: hit.Time, Score: hit.Score, Missing: hit.Missing, Weak: hit.Weak, URL: hit.URL(q),
		})
	}
	return answer
}
