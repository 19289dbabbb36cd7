package site

import (
	"net/http"
	"slices"

	"turnlog/search/catalog"
	"turnlog/search/changes"
	"turnlog/views"
)

func (s *site) changes(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	summary, err := changes.OfSession(s.lib, session)
	if err != nil {
		return err
	}
	edits, err := s.edits(r, session.URL()+"/changes", summary.Changes())
	if err != nil {
		return err
	}
	page := views.ChangesPage(views.Changes{Edits: edits, Session: session, Summary: summary})
	return s.show(r, view{Page: views.Page{Name: "changes", Title: "Changes · " + views.Title(session), Main: page}, current: session})
}

// edits opens the turns of the page of a list that the request names.
func (s *site) edits(r *request, here string, all []*changes.Change) (edits views.Edits, err error) {
	edits = views.Edits{Options: r.options.Unsearched(), Total: len(all), Open: r.number("diffs") == 1, Here: here}
	all, edits.Page = pageOf(r, all, views.EditsPerPage)
	edits.Details, err = changes.Details(r.ctx(), s.lib, all)
	return edits, err
}

func (s *site) diff(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	own, err := changes.Own(s.lib, session)
	if err != nil {
		return err
	}
	turn, seq, index := r.number("turn"), r.number("seq"), r.number("edit")-1
	i := slices.IndexFunc(own, func(c *changes.Change) bool { return c.Turn == turn && c.Seq == seq && c.Index == index })
	if i < 0 {
		return catalog.ErrNotFound
	}
	details, err := changes.Details(r.ctx(), s.lib, own[i:i+1])
	if err != nil {
		return err
	}
	diff := views.Diff{Options: r.options.Unsearched(), Detail: &details[0], From: r.number("from")}
	if r.isPartial() && r.target() != "main" {
		return r.render(http.StatusOK, views.DiffPiece(diff))
	}
	return s.show(r, view{Page: views.Page{Name: "changes", Title: "Diff · " + views.Title(session), Main: views.DiffPage(diff)}, current: session})
}
