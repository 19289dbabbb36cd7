package site

import (
	"net/http"

	"turnlog/views"
)

func (s *site) help(r *request) error {
	if r.target() == "dialog-body" {
		return r.render(http.StatusOK, views.Dialog("Keys", views.Keys()))
	}
	return s.show(r, view{Page: views.Page{Name: "help", Title: "Help", Main: views.HelpPage(r.options)}})
}
