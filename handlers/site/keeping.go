package site

import (
	"context"
	"errors"
	"mime"
	"net/http"
	"strconv"
	"time"

	"turnlog/handlers/app"
	"turnlog/search"
	"turnlog/search/archive"
	"turnlog/search/catalog"
	"turnlog/search/marks"
	"turnlog/views"
)

// keepingProblem explains an error of the archive. The usual advice, to rebuild the index, would not help.
func keepingProblem(title string, err error) *problem {
	p := &problem{status: app.Status(err), title: title, advice: "The cause: " + err.Error() + ". Put that right and try again."}
	switch {
	case errors.Is(err, catalog.ErrNotFound):
		return asProblem(err)
	case errors.Is(err, search.ErrNoKeeper):
		p.advice = "This run shows only the paths named on its command line. Start turnlog without any."
	}
	return p
}

// keeping returns nil in a run that can keep nothing.
func (s *site) keeping() *views.Keeping {
	keeper, err := s.lib.Keeper()
	if err != nil {
		return nil
	}
	keeping := &views.Keeping{Keeping: keeper.Status(), Problem: keeper.Problem()}
	if keeping.On && s.ServiceOffer != nil {
		keeping.ServiceOffer = s.ServiceOffer()
	}
	return keeping
}

func (s *site) setKeeping(r *request) error {
	on, err := strconv.ParseBool(r.FormValue("on"))
	if err != nil {
		return errBadForm
	}
	keeper, err := s.lib.Keeper()
	if err == nil {
		err = keeper.KeepAll(on)
	}
	switch {
	case err != nil:
		form, _ := r.FormParams() // read above
		problem, typed := keepingProblem("The choice was not saved", err), s.withTyped(s.settingsForm(""), form)
		typed.Note = views.SettingsNote{Beside: views.KeepingSwitch, Text: problem.Error(), Failed: true}
		return s.showSettings(r, problem.status, typed)
	case on:
		return s.done(r, "keep")
	}
	return s.done(r, "unkeep")
}

// withKeeping adds the star and the kept copy to a session's header.
func (s *site) withKeeping(head views.SessionHead) views.SessionHead {
	head.CopyBytes = s.copyBytes(head.Session)
	if head.Session.Version != nil {
		return head
	}
	head.Star = starOf(s.lib, head.Session, marks.WholeSession, head.Options)
	head.Forgotten = s.lib.Marks().IsForgotten(head.Session.Key)
	return head
}

// copyBytes returns the size of a session's copy, or 0 if it has none.
func (s *site) copyBytes(session *catalog.Session) int64 {
	if keeper, err := s.lib.Keeper(); err == nil {
		if kept := keeper.CopyOf(session); kept != nil {
			return kept.Fingerprint.Size
		}
	}
	return 0
}

func (s *site) downloadCopy(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	var zips []string
	if keeper, err := s.lib.Keeper(); err == nil {
		zips = keeper.Zips(r.ctx(), session)
	}
	if len(zips) == 0 {
		return notFound("This session has no kept copy", "Star it, or turn keeping on in Settings.")
	}
	header := r.Response().Header()
	header.Set("Content-Type", "application/zip")
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": session.MainKey() + ".zip"}))
	if err := archive.Download(r.Response(), zips); err != nil {
		if r.Response().Committed {
			panic(http.ErrAbortHandler) // drop the connection, so that a truncated zip does not look complete
		}
		header.Del("Content-Type")
		header.Del("Content-Disposition")
		return keepingProblem("The copy cannot be read", err)
	}
	return nil
}

func (s *site) confirmForget(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	form := views.ForgetPage(session, s.copyBytes(session), s.sharing.Shares.Has(session.MainKey()))
	page := views.Page{Name: "forget", Title: "Forget " + views.Title(session), Main: form}
	return s.show(r, view{Page: page, current: session})
}

// eraseTimeout is how long the page waits for forgotten text to leave the index's files.
const eraseTimeout = 3 * time.Second

func (s *site) forget(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.ctx(), eraseTimeout)
	defer cancel()
	err = s.Forget(ctx, session, false)
	switch erasing := errors.Is(err, context.DeadlineExceeded); {
	case err != nil && !erasing:
		return keepingProblem("Forgetting failed", err)
	case !session.Kept:
		return r.Redirect(http.StatusSeeOther, "/s/"+session.MainKey())
	case erasing:
		return s.done(r, "erasing")
	}
	return s.done(r, "forgotten")
}
