package site

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"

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
	page := views.Changes{Session: session, Summary: summary, NetOnly: r.number("net") == 1}
	if page.NetOnly {
		page.Options = r.options.Unsearched()
		page.Files, page.Page = pageOf(r, summary.Files, views.NetFilesPerPage)
	} else {
		if page.Edits, err = s.edits(r, session.URL()+"/changes", summary.Changes()); err != nil {
			return err
		}
		page.Files = page.Composable()
	}
	if page.Nets, err = changes.NetChanges(r.ctx(), s.lib, page.Files); err != nil {
		return err
	}
	return s.show(r, view{Page: views.Page{Name: "changes", Title: "Changes · " + views.Title(session), Main: views.ChangesPage(page)}, current: session})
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
	if path := r.QueryParam("file"); path != "" {
		return s.netDiff(r, session, path)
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
	diff := views.EditDiff(r.options.Unsearched(), &details[0])
	diff.From = r.number("from")
	return s.showDiff(r, session, diff, views.DiffPage(&details[0], diff))
}

func (s *site) netDiff(r *request, session *catalog.Session, path string) error {
	summary, err := changes.OfSession(s.lib, session)
	if err != nil {
		return err
	}
	turn, seq := r.number("turn"), r.number("seq")
	i := slices.IndexFunc(summary.Files, func(f *changes.FileChanges) bool {
		named := f.Name == path || f.Path[:min(len(f.Path), changes.MaxPathBytes)] == path
		return named && f.Edits > 0 && (turn == 0 || f.Changes[0].Turn == turn && f.Changes[0].Seq == seq)
	})
	if i < 0 {
		return catalog.ErrNotFound
	}
	file := summary.Files[i]
	nets, err := changes.NetChanges(r.ctx(), s.lib, summary.Files[i:i+1])
	if err != nil {
		return err
	}
	diff := views.NetDiff(r.options.Unsearched(), session, file, nets[file])
	diff.From = r.number("from")
	return s.showDiff(r, session, diff, views.NetPage(session, file, nets[file], diff))
}

// showDiff answers with the piece alone if a page asks for it, and otherwise with its own page.
func (s *site) showDiff(r *request, session *catalog.Session, diff views.Diff, page templ.Component) error {
	if r.isPartial() && r.target() != "main" {
		return r.render(http.StatusOK, views.DiffPiece(diff))
	}
	return s.show(r, view{Page: views.Page{Name: "changes", Title: "Diff · " + views.Title(session), Main: page}, current: session})
}
