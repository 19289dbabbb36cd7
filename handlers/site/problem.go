package site

import (
	"errors"
	"log/slog"
	"net/http"

	"github.com/labstack/echo/v4"

	"turnlog/handlers/app"
	"turnlog/handlers/shares"
	"turnlog/parse"
	"turnlog/search/catalog"
	"turnlog/views"
	"turnlog/views/display"
	"turnlog/views/export"
)

// problem is an error in words for the reader: what happened, and what to do.
type problem struct {
	status        int
	title, advice string
	// awaited names a session, by its key or alias. The page loads itself again
	// if that turns up.
	awaited    string
	candidates []views.Candidate
}

func (p *problem) Error() string { return p.title + ". " + p.advice }

func badRequest(title, advice string) *problem {
	return &problem{status: http.StatusBadRequest, title: title, advice: advice}
}

func notFound(title, advice string) *problem {
	return &problem{status: http.StatusNotFound, title: title, advice: advice}
}

var (
	errNoPage  = notFound("There is no such page", "Check the address, or search for what you were reading.")
	errBadForm = badRequest("The form could not be read", "Reload the page and try again.")
)

// noSession explains a missing session. Until all transcripts are read, it may still turn up.
func noSession(name string, allRead bool) *problem {
	p := notFound("There is no such session",
		"Its transcript may have been deleted, or lie in a folder that turnlog does not look in. Settings lists the folders, and takes more.")
	if !allRead {
		p = &problem{status: http.StatusServiceUnavailable, title: "This session has not been read yet",
			advice: "turnlog is still reading your transcripts. The session opens here as soon as it is found."}
	}
	p.awaited = name
	return p
}

// severalSessions offers an address for each session that the start of an id may mean.
func severalSessions(ambiguous *app.AmbiguousError, address func(*catalog.Session) string) *problem {
	p := &problem{status: app.Status(ambiguous), title: "Several sessions’ ids start so", advice: "Choose one, or give more of the id."}
	sessions, left := display.First(ambiguous.Candidates, app.MaxCandidates)
	if left > 0 {
		p.advice += " These are the last active of " + display.Number(len(ambiguous.Candidates)) + "."
	}
	for _, session := range sessions {
		p.candidates = append(p.candidates, views.Candidate{Session: session, Address: address(session)})
	}
	return p
}

func asProblem(err error) *problem {
	if p, ok := errors.AsType[*problem](err); ok {
		return p
	}
	switch {
	case errors.Is(err, echo.ErrNotFound):
		return errNoPage
	case errors.Is(err, echo.ErrMethodNotAllowed):
		return &problem{status: http.StatusMethodNotAllowed, title: "This address does not take such a request",
			advice: "Go back and use the page’s own links and buttons."}
	}
	p := &problem{status: app.Status(err), title: "That cannot be done", advice: "The cause: " + err.Error() + "."}
	switch {
	case errors.Is(err, export.ErrNoTurns):
		p.title, p.advice = "The session has no such turns", "Go back and choose among those that it has."
	case errors.Is(err, shares.ErrTooLarge):
		p.title, p.advice = "That is too much to share", "Go back, since "+err.Error()+" from Download above the session."
	case p.status == http.StatusNotFound:
		p.title, p.advice = "That part of the session is gone", "The transcript has changed. Open the session again."
	case p.status == http.StatusServiceUnavailable:
		p.title, p.advice = "The index is being repaired", "Your transcripts and settings are not affected. Try again in a moment."
	case errors.Is(err, parse.ErrChanged):
		p.title, p.advice = "The transcript has just changed", "Reload the session and try again."
	case p.status == http.StatusInternalServerError:
		slog.Error("a page failed", "error", err)
		p.title, p.advice = "Something went wrong", p.advice+" Try again; if it persists, rebuild the index in Settings."
	}
	return p
}

// showProblem answers any failed request: with a page, or with a toast
// if only a piece of a page was asked for.
func (s *site) showProblem(err error, c echo.Context) {
	r := newRequest(c)
	if r.Response().Committed || r.ctx().Err() != nil {
		return
	}
	p := asProblem(err)
	header := r.Response().Header()
	if target := r.target(); target != "" && target != "main" {
		header.Set("HX-Retarget", "#toast")
		header.Set("HX-Reswap", "innerHTML")
		r.render(p.status, views.Toast(p.Error()))
		return
	}
	page := views.Page{Name: "problem", Title: p.title, Main: views.Problem(p.title, p.advice, r.options)}
	if len(p.candidates) > 0 {
		page.Main = views.CandidatesPage(p.title, p.advice, p.candidates, s.lib.Snapshot(), r.now)
	}
	if p.status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "5")
		page.Refresh = true
	}
	if p.awaited != "" {
		page.Live = r.options.Unsearched().Link("/live/until", "session", p.awaited)
		if page.Refresh {
			page.Live += "&searchable=1"
		}
	}
	s.show(r, view{Page: page, status: p.status}) // fails only if the client has gone
}
