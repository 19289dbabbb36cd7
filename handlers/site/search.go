package site

import (
	"net/http"

	"turnlog/search/engine"
	"turnlog/views"
)

const groupsPerPage = 12

func (s *site) search(r *request) error {
	r.options.ResultsPage = r.page()
	results := s.unsearched(r)
	results.AllProjects = r.QueryParam("narrow") == "all"
	status := http.StatusOK
	if r.badQuery != nil {
		status = http.StatusBadRequest
	} else if r.options.Query != nil {
		if err := s.find(r, &results); err != nil {
			return err
		}
	}
	if results.Found != nil && results.Options.ResultsPage < r.page() {
		switch {
		case !r.isPartial():
			return r.Redirect(http.StatusFound, results.Address())
		case r.target() == "more-results": // the last page is shown already
			return r.render(status)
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

// unsearched is the request's page of results before any search is run.
func (s *site) unsearched(r *request) views.Results {
	results := views.Results{Options: r.options, Now: r.now, Snapshot: s.lib.Snapshot()}
	results.Options.ResultsPage = max(1, r.options.ResultsPage)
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
		Query: r.options.Query, WithEarlier: true,
		Offset: (results.Options.ResultsPage - 1) * groupsPerPage, Limit: groupsPerPage,
	})
	if err != nil {
		return err
	}
	results.Options.Query, results.Options.ResultsPage = results.Found.Query, results.Found.Offset/groupsPerPage+1
	if results.Found.Unfinished {
		results.Edition = 0
	}
	return nil
}

// correctSpelling makes a session's page mark what a search has found.
func (s *site) correctSpelling(r *request) error {
	if r.options.Query == nil {
		return nil
	}
	corrected, err := s.lib.Engine.Correct(r.ctx(), r.options.Query)
	if err == nil {
		r.options.Query = corrected
	}
	return err
}

// resultsBeside fills the sidebar of any other page whose address has a search.
// That page waits for no regular expression, and fails with no search.
func (s *site) resultsBeside(r *request) views.Results {
	results := s.unsearched(r)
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
