package site

import (
	"net/http"

	"turnlog/search/engine"
	"turnlog/views"
)

const groupsPerPage = 12

func (s *site) search(r *request) error {
	results := r.unsearched()
	results.Newest, results.Page = r.QueryParam("sort") == "newest", r.page()
	status := http.StatusOK
	typing := r.Request().Header.Get(views.TypingHeader) != ""
	if q := r.options.Query; r.badQuery != nil {
		status = http.StatusBadRequest
	} else if q != nil && !(typing && q.IsRegexp()) {
		if err := s.find(r, &results); err != nil {
			return err
		}
	}
	switch target := r.target(); {
	case target == "more-results" && results.Found != nil:
		return r.render(status, views.ResultGroups(results))
	case r.isPartial() && target != "main":
		return r.render(status, views.ResultList(results))
	}
	return s.show(r, view{
		Page:   views.Page{Name: "search", Title: views.SearchTitle(r.options), Main: views.SearchPage(r.options)},
		status: status, results: &results,
	})
}

// unsearched is the request's first page of results before any search is run.
func (r *request) unsearched() views.Results {
	results := views.Results{Options: r.options, Now: r.now, Page: 1}
	if r.badQuery != nil {
		results.Refusal = "Not searched: " + r.badQuery.Error() + "."
	}
	return results
}

func (s *site) find(r *request, results *views.Results) (err error) {
	if r.options.Query.Empty() {
		results.Options.Query = nil
		return nil
	}
	results.Edition = s.indexEdition()
	results.Found, err = s.lib.Engine.SearchSessions(r.ctx(), engine.Request{
		Query: r.options.Query, Newest: results.Newest, WithEarlier: true,
		Offset: (results.Page - 1) * groupsPerPage, Limit: groupsPerPage,
	})
	if err == nil && results.Found.Unfinished {
		results.Edition = 0
	}
	return err
}

// resultsBeside fills the sidebar of any other page whose address has a search.
// That page waits for no regular expression, and fails with no search.
func (s *site) resultsBeside(r *request) views.Results {
	results := r.unsearched()
	switch q := r.options.Query; {
	case q == nil:
	case q.IsRegexp():
		results.Deferred = true
	default:
		if err := s.find(r, &results); err != nil {
			results.Refusal = "The search failed: " + err.Error() + "."
		}
	}
	return results
}
