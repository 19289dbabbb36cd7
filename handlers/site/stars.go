package site

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"turnlog/parse"
	"turnlog/search"
	"turnlog/search/keep"
	"turnlog/views"
)

const starsOnHome = 6

// starOf returns nil in a run that can keep nothing.
func starOf(lib *search.Library, session *search.Session, turn int, options views.Options) *views.Star {
	if !lib.CanKeep() {
		return nil
	}
	return &views.Star{Session: session, Turn: turn, On: lib.Choices().Starred(session.Key, turn), Options: options}
}

func (s *site) setStar(r *request) error {
	session, err := s.findSession(r)
	if err != nil {
		return err
	}
	turn, turnErr := strconv.Atoi(r.FormValue("turn"))
	on, onErr := strconv.ParseBool(r.FormValue("on"))
	if cmp.Or(turnErr, onErr) != nil {
		return errBadForm
	}
	err = s.lib.SetStar(session, turn, on)
	star := starOf(s.lib, session, turn, r.options)
	switch {
	case err != nil && (star == nil || !on || !star.On):
		return keepingProblem("The star was not saved", err)
	case err != nil && r.isPartial():
		return r.render(http.StatusOK, views.StarForm(star), views.Swap("#toast", "innerHTML", views.Toast(keepingProblem(starredOnly, err).Error())))
	case err != nil:
		return keepingProblem(starredOnly, err)
	case r.isPartial():
		return r.render(http.StatusOK, views.StarForm(star))
	case turn == keep.WholeSession:
		return r.Redirect(http.StatusSeeOther, r.options.Link(session.URL()))
	}
	return r.Redirect(http.StatusSeeOther, r.options.Link(session.TurnURL(turn, 0)))
}

const starredOnly = "It is starred, but could not be copied yet"

// starred returns the latest stars that lead somewhere, and how many more do.
func (s *site) starred() (latest []views.Starred, more int) {
	for _, star := range slices.Backward(s.lib.Choices().Stars) {
		session := s.lib.Session(star.Session)
		if session == nil {
			continue
		}
		switch _, found := session.Turn(star.Turn); {
		case !found && star.Turn != keep.WholeSession:
		case len(latest) == starsOnHome:
			more++
		default:
			entry := views.Starred{Session: session, Turn: star.Turn}
			if turn, err := s.lib.Turn(session, star.Turn); err == nil && star.Turn > 0 {
				entry.Prompt = parse.Excerpt(turn.Items[0].Content, 200)
			}
			entry.Prompt = cmp.Or(entry.Prompt, views.Title(session))
			latest = append(latest, entry)
		}
	}
	return latest, more
}
