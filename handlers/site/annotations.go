package site

import (
	"errors"
	"net/http"
	"strconv"

	"turnlog/search/marks"
	"turnlog/views"
)

// canAnnotate reports whether sessions can be renamed and hidden in this run.
func (s *site) canAnnotate() bool {
	_, err := s.lib.Keeper()
	return err == nil
}

func (s *site) askTitle(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	form := views.Rename{Session: session, Options: r.options, InDialog: r.target() == "dialog-body"}
	if form.InDialog {
		return r.render(http.StatusOK, views.Dialog("Rename", views.RenameForm(form)))
	}
	return s.show(r, view{Page: views.Page{Name: "rename", Title: "Rename", Main: views.RenamePage(form)}, current: session})
}

func (s *site) rename(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	title := r.FormValue("title")
	if !r.Request().Form.Has("title") {
		return errBadForm
	}
	if err := s.lib.Rename(r.ctx(), session, title); errors.Is(err, marks.ErrTitleTooLong) {
		return badRequest("The title is too long", "Go back, since "+err.Error()+".")
	} else if err != nil {
		return keepingProblem("The title was not saved", err)
	}
	return annotated(r, "The title is saved.", r.options.Link(session.URL()))
}

// hide takes the state that is wanted, so that a second press or a second tab cannot undo it.
func (s *site) hide(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	on, err := strconv.ParseBool(r.FormValue("on"))
	if err != nil {
		return errBadForm
	}
	if err := s.lib.Hide(r.ctx(), session, on); err != nil {
		return keepingProblem("The choice was not saved", err)
	}
	back := r.options.Link(session.URL())
	if r.QueryParam("from") == "list" {
		back = readFilter(r).Link("/", r.options, r.page())
	}
	if on {
		return annotated(r, "Hidden. The top of the home page links to the hidden sessions.", back)
	}
	return annotated(r, "It is back in the lists.", back)
}

// annotated answers script with a message alone, since the page's live stream shows the change.
func annotated(r *request, message, back string) error {
	if target := r.target(); target != "" && target != "main" {
		return r.render(http.StatusOK, views.Toast(message))
	}
	return r.Redirect(http.StatusSeeOther, back)
}
