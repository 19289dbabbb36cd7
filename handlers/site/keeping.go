package site

import (
	"errors"
	"mime"
	"net/http"
	"os"
	"slices"
	"strconv"
	"time"

	"turnlog/search"
	"turnlog/search/keep"
	"turnlog/views"
)

// keepingProblem stands in for the usual advice, since a rebuild of the index would not help.
func keepingProblem(title string, err error) *problem {
	switch {
	case errors.Is(err, search.ErrNotFound):
		return asProblem(err)
	case errors.Is(err, search.ErrNoShelf):
		return &problem{status: http.StatusConflict, title: title, advice: "This run shows only the paths named on its command line. Start turnlog without any."}
	}
	return &problem{status: http.StatusInternalServerError, title: title, advice: "The cause: " + err.Error() + ". Put that right and try again."}
}

// keeping returns nil in a run that can keep nothing.
func (s *site) keeping() *views.Keeping {
	if !s.lib.CanKeep() {
		return nil
	}
	return &views.Keeping{Shelved: s.lib.Shelved(), On: s.lib.Choices().All, Problem: s.lib.Status().KeepProblem}
}

func (s *site) setKeeping(r *request) error {
	on, err := strconv.ParseBool(r.FormValue("on"))
	if err != nil {
		return errBadForm
	}
	if err := s.lib.KeepAll(on); err != nil {
		return keepingProblem("The choice was not saved", err)
	}
	if on {
		return s.done(r, "keep")
	}
	return s.done(r, "unkeep")
}

// withKeeping adds to a session's header what only its owner is to see.
func (s *site) withKeeping(head views.SessionHead) views.SessionHead {
	head.Star = starOf(s.lib, head.Session, keep.WholeSession, head.Options)
	head.Copy = s.copyOf(head.Session)
	head.Fuller = s.lib.FullerCopy(head.Session)
	head.Forgotten = slices.Contains(s.lib.Choices().Forgotten, head.Session.Key)
	return head
}

func (s *site) copyOf(session *search.Session) *keep.Copy {
	if copies := s.lib.CopiesOf(session); len(copies) > 0 {
		return copies[0]
	}
	return nil
}

func (s *site) downloadCopy(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	kept := s.copyOf(session)
	if kept == nil {
		return notFound("This session has no kept copy", "Star it, or turn keeping on in Settings.")
	}
	file, err := os.Open(kept.Archive)
	if err != nil {
		return keepingProblem("The copy cannot be read", err)
	}
	defer file.Close()
	header := r.Response().Header()
	header.Set("Content-Type", "application/zip")
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": session.Key + ".zip"}))
	http.ServeContent(r.Response(), r.Request(), "", time.Time{}, file)
	return nil
}

func (s *site) confirmForget(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	form := views.ForgetPage(session, s.copyOf(session), s.sharing.Shares.Has(session.Key))
	page := views.Page{Name: "forget", Title: "Forget " + views.Title(session), Main: form}
	return s.show(r, view{Page: page, current: session})
}

func (s *site) forget(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	if err := s.lib.Forget(session); err != nil {
		return keepingProblem("Forgetting the session failed", err)
	}
	switch {
	case !session.Kept:
		return r.Redirect(http.StatusSeeOther, session.URL())
	case r.FormValue("rebuild") == "1":
		s.lib.Rescan(true)
		return s.done(r, "forgotten-rebuild")
	}
	return s.done(r, "forgotten")
}
