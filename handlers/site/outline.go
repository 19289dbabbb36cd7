package site

import (
	"net/http"

	"turnlog/views"
)

func (s *site) outline(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	headings, err := s.lib.Headings(session)
	if err != nil {
		return err
	}
	outline := views.Outline{
		Session: session, Options: r.options, Headings: headings,
		Around: max(1, r.number("turn")), InDialog: r.target() == "dialog-body",
	}
	if outline.InDialog {
		return r.render(http.StatusOK, views.Dialog("Outline", views.OutlineList(outline)))
	}
	return s.show(r, view{Page: views.Page{Name: "contents", Title: "Outline", Main: views.OutlinePage(outline)}, current: session})
}
